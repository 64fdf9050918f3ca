package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.oshrun.base.MemoryFile;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.base.SiteEnvironment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How a cluster's launcher is started.
 *
 * @param added to its environment
 * @param removed from its environment
 * @param hostfile the lines that it reads at {@link #HOSTFILE}
 * @param ignoresWarning whether it must ignore the SIGUSR2 that some schedulers send to every process of a job
 */
record LauncherCommand(
        List<String> words,
        Map<String, String> added,
        List<String> removed,
        List<String> hostfile,
        boolean ignoresWarning) {
    /** A file that has no name cannot be left behind, and unlike an argument it may be of any size. */
    static final String HOSTFILE = "/dev/fd/9";

    /** Linux takes no argument of 128 KiB. */
    static final int MAX_WORD_BYTES = 120 << 10;

    Process start() throws IOException {
        String path = MemoryFile.publish("oshrun-hosts", (String.join("\n", hostfile) + "\n").getBytes(UTF_8));
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", trap() + "exec \"$@\" 9<\"$0\"", path));
        command.addAll(words);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        SiteEnvironment.restore(builder.environment());
        removed.forEach(builder.environment()::remove);
        builder.environment().putAll(added);
        return builder.start();
    }

    /** The same as a line for a shell. It shows no inherited value. */
    String describe() {
        List<String> print = new ArrayList<>(List.of("printf", "%s\\n"));
        print.addAll(hostfile);
        String unset = removed.isEmpty() ? "" : "env -u " + String.join(" -u ", removed) + " ";
        return "(f=$(mktemp) && " + ShellWords.join(print) + " >\"$f\" && exec 9<\"$f\" && rm \"$f\" && " + trap()
                + "exec " + unset + ShellWords.join(added, words) + ")";
    }

    private String trap() {
        return ignoresWarning ? "trap '' USR2 && " : "";
    }
}

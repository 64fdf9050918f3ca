package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.ShellWords;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import dev.jshmem.oshrun.options.ProgramSpec;
import dev.jshmem.oshrun.placement.Placement;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The one command that a launcher starts for every PE. Where PEs differ in their programs or CPUs, it is a shell script
 * that chooses by the PE's number, so that those options mean the same under every launcher.
 */
final class PeScript {
    /** Words that mpiexec or mpirun take for their own, or drop, even after the program's name. */
    private static final Pattern LAUNCHER_SYNTAX =
            Pattern.compile(":?|--?(\\w*mca|am|app|tune|prefix|h|help|version)?");

    private final JobSpec spec;
    private final Placement placement;
    private final String rank;
    private final Path home;

    PeScript(JobSpec spec, Placement placement, String rankVariable, Path home) {
        this.spec = spec;
        this.placement = placement;
        this.rank = "\"${" + rankVariable + "}\"";
        this.home = home;
    }

    /** Whether oshrun chooses the PEs' CPUs. */
    static boolean binds(JobSpec spec, Placement placement) {
        return spec.binding().choosesCpus() || placement.cpuLists().stream().anyMatch(list -> !list.isEmpty());
    }

    List<String> words(List<List<String>> programs) throws LaunchException {
        boolean needsBinder = binds(spec, placement) || spec.has(Option.REPORT_BINDINGS);
        String redirections = (spec.has(Option.MERGE_STDERR_TO_STDOUT) ? " 2>&1" : "")
                + (spec.stdin() == JobSpec.STDIN_NONE ? " </dev/null" : "");
        if (programs.size() == 1
                && !needsBinder
                && redirections.isEmpty()
                && spec.parts().getFirst().environment().isEmpty()
                && programs.getFirst().stream().noneMatch(LAUNCHER_SYNTAX.asMatchPredicate())) {
            return programs.getFirst();
        }
        StringBuilder script = new StringBuilder();
        if (needsBinder) {
            String binder =
                    ShellWords.join(List.of(home.resolve("bin/jshmem-bind").toString()));
            script.append("set -- " + binder + " " + rank + " " + BindingTable.encode(spec, placement) + "; ");
        }
        int end = 0;
        for (int index = 0; index < programs.size(); index++) {
            ProgramSpec part = spec.parts().get(index);
            end += part.pes().orElse(0);
            String start = changeDirectory(index) + "exec " + (needsBinder ? "\"$@\" " : "")
                    + ShellWords.join(part.environment(), programs.get(index)) + redirections;
            boolean last = index == programs.size() - 1;
            script.append(last ? start : "if [ " + rank + " -lt " + end + " ]; then " + start + "; fi; ");
        }
        if (script.toString().getBytes(UTF_8).length > LauncherCommand.MAX_WORD_BYTES) {
            throw LaunchException.usage(
                    "the programs, their arguments and their bindings take more than the 120 KiB that"
                            + " a launcher can be given. Shorten them, or put the commands in scripts.");
        }
        return List.of("/bin/sh", "-c", script.toString());
    }

    /** The launcher starts every PE in the first program's directory. */
    private String changeDirectory(int program) {
        File directory = spec.parts().get(program).directory();
        if (program == 0 || (directory == null && spec.parts().getFirst().directory() == null)) {
            return "";
        }
        String path = (directory == null ? new File("").getAbsoluteFile() : directory).getPath();
        return ShellWords.join(List.of("cd", path)) + " || exit; ";
    }
}

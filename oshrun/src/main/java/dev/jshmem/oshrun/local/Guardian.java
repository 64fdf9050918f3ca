package dev.jshmem.oshrun.local;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A shell that kills the PEs and their descendants when the launcher is gone, even by {@code kill -9}.
 *
 * <p>It reads process ids from a pipe whose other end only the launcher holds, and acts when that closes. Each PE
 * writes its own id there before it becomes the program, and goes on only if the launcher still has the pipe open
 * afterwards. So there is no moment at which a PE runs unknown to the guardian.
 */
final class Guardian {
    /**
     * A process is stopped before its children are listed, so that it cannot add any. All PEs are stopped first, or one
     * might notice the end of another, exit, and orphan its children. Only builtins are used, since the job may have
     * taken the last process that {@code ulimit -u} allows.
     */
    private static final String WATCH = """
            trap '' HUP INT QUIT TERM USR1 USR2
            kill_tree() {
                kill -STOP "$1" || return
                for list in /proc/"$1"/task/*/children; do
                    children=
                    read -r children <"$list"
                    for child in $children; do kill_tree "$child"; done
                done
                kill -KILL "$1"
            }
            pids=' '
            while read -r verb pid; do
                case $verb:$pids in
                    watch:*) pids="$pids$pid " ;;
                    forget:*" $pid "*) pids="${pids%% $pid *} ${pids#* $pid }" ;;
                esac
            done
            kill -STOP $pids
            for pid in $pids; do kill_tree "$pid"; done
            """;

    private static final String ENLIST = "echo watch $$ >\"$1\" && [ -p \"$1\" ] && shift && exec \"$@\"";

    private final Process shell;
    private final OutputStream pipe;
    private final String pipePath;

    Guardian() throws IOException {
        shell = new ProcessBuilder("/bin/sh", "-c", WATCH, "oshrun-guardian")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        pipe = shell.getOutputStream();
        pipePath = findOwnEnd(shell.pid());
    }

    /** Returns a command that enlists its process and then becomes {@code command}. */
    List<String> guarded(List<String> command) {
        List<String> guarded = new ArrayList<>(List.of("/bin/sh", "-c", ENLIST, "oshrun", pipePath));
        guarded.addAll(command);
        return guarded;
    }

    /** Takes a process that did not enlist itself. */
    void watch(long pid) {
        tell("watch " + pid);
    }

    /** Called when a process has exited, as its id may soon be another's. */
    void forget(long pid) {
        tell("forget " + pid);
    }

    private synchronized void tell(String line) {
        try {
            pipe.write((line + "\n").getBytes(US_ASCII));
            pipe.flush();
        } catch (IOException e) {
            // The guardian is gone, and so will kill nobody.
        }
    }

    boolean is(ProcessHandle process) {
        return process.pid() == shell.pid();
    }

    /** Has the guardian kill the PEs that remain, and waits until it has. */
    synchronized void finish() throws InterruptedException {
        try {
            pipe.close();
        } catch (IOException e) {
            // The guardian is gone already.
        }
        shell.waitFor();
    }

    private static String findOwnEnd(long shellPid) throws IOException {
        Path pipe = Files.readSymbolicLink(Path.of("/proc/" + shellPid + "/fd/0"));
        Path own = Path.of("/proc/" + ProcessHandle.current().pid() + "/fd");
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(own)) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).equals(pipe)) {
                        return descriptor.toString();
                    }
                } catch (IOException e) {
                    // Another thread closed this one meanwhile.
                }
            }
        }
        throw new IOException(own + " does not list this process's descriptors; mount /proc");
    }
}

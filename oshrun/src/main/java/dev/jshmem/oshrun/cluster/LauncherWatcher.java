package dev.jshmem.oshrun.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;

/**
 * A shell beside a cluster's launcher. It tells the launcher to end the job if oshrun is killed. And since it is in the
 * same process group, it shows whether a signal went to all of that.
 */
final class LauncherWatcher implements AutoCloseable {
    /** Reads the launcher's id, and then a line if that has ended. A signal ends a read early, and is answered by a line. */
    private static final String SCRIPT = """
            trap '' PIPE USR1 USR2
            trap 'signalled=1; echo 2>/dev/null' HUP INT TERM
            next() {
                until signalled= && read -r line; do [ -n "$signalled" ] || return; done
            }
            next && pid=$line || exit
            next || { kill -TERM "$pid"; kill -CONT "$pid"; } 2>/dev/null
            """;

    /** For the shell to answer a signal that came at the same time as oshrun's. */
    private static final long ANSWER_MILLIS = 200;

    private final Process shell;

    LauncherWatcher() throws IOException {
        shell = new ProcessBuilder("/bin/sh", "-c", SCRIPT, "oshrun-watcher").start();
    }

    void watch(Process launcher) {
        tell(Long.toString(launcher.pid()));
    }

    /** Called when the launcher has ended, as its id may soon be another's. */
    void release() throws InterruptedException {
        tell("");
        shell.waitFor();
    }

    /** Whether it has got SIGHUP, SIGINT or SIGTERM. */
    boolean wasSignalled() throws InterruptedException {
        Thread.sleep(ANSWER_MILLIS);
        try {
            return shell.getInputStream().available() > 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Ends the job, unless the launcher has been released. */
    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
        } catch (IOException e) {
            // Someone has killed the shell.
        }
    }

    private void tell(String line) {
        try {
            OutputStream news = shell.getOutputStream();
            news.write((line + "\n").getBytes(US_ASCII));
            news.flush();
        } catch (IOException e) {
            // Someone has killed the shell. The job can do without it.
        }
    }
}

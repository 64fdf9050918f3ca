package dev.jshmem.oshrun.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.options.JobSpec;
import dev.jshmem.oshrun.options.Option;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the output of PEs and the launcher's own messages go, and in what form. */
public final class JobOutput {
    /** The two streams of one process. */
    public record Streams(Outlet out, StartFailure err) {}

    private final boolean separate = !isOneFile();
    private final LineSink out = new LineSink(new FileOutputStream(FileDescriptor.out), this);
    private final LineSink err = new LineSink(new FileOutputStream(FileDescriptor.err), separate ? new Object() : this);
    private final JobSpec spec;
    private final int size;
    private @Nullable File directory;
    private boolean copies = true;

    public JobOutput(JobSpec spec, int size) throws LaunchException {
        this.spec = spec;
        this.size = size;
        if (spec.has(Option.OUTPUT_FILENAME)) {
            makeDirectory(spec.outputDirectory());
        }
    }

    public Streams ofPe(int pe) throws IOException {
        Outlet stdout = outlet(1, pe, "stdout", out, file(pe, "stdout"));
        Outlet stderr = outlet(1, pe, "stderr", errorSink(), file(pe, "stderr"));
        // A PE's file must have all that it wrote.
        return new Streams(
                spec.debugging().includes(pe) ? new DebuggerNotice(pe, stdout) : stdout,
                new StartFailure(stderr, directory == null));
    }

    /** Controllers are tagged as a second job, and have no files. */
    public Streams ofController(int pe) {
        return new Streams(
                outlet(2, pe, "stdout", out, null), new StartFailure(outlet(2, pe, "stderr", errorSink(), null), true));
    }

    /** Prints one of the launcher's messages. It blocks while the reader is slow. */
    public void say(String message) {
        byte[] text = ("oshrun: " + message + "\n").getBytes(UTF_8);
        try {
            err.write(this, text, text.length);
        } catch (IOException e) {
            // The exit status is all that is left to tell anything by.
        }
    }

    /** Whether standard error has a reader of its own, so that {@link #say} works while standard output is full. */
    public boolean hasSeparateError() {
        return separate;
    }

    private static boolean isOneFile() {
        try {
            return Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        } catch (IOException closed) {
            return false;
        }
    }

    public static boolean isTerminal(int descriptor) {
        try {
            String path = new File("/proc/self/fd/" + descriptor).getCanonicalPath();
            return path.startsWith("/dev/pts/") || path.startsWith("/dev/tty");
        } catch (IOException e) {
            return false;
        }
    }

    private LineSink errorSink() {
        return spec.has(Option.MERGE_STDERR_TO_STDOUT) ? out : err;
    }

    private Outlet outlet(int job, int pe, String stream, LineSink sink, @Nullable OutputStream file) {
        boolean stamped = spec.has(Option.TIMESTAMP_OUTPUT);
        String tag = spec.has(Option.TAG_OUTPUT) ? "[" + job + "," + pe + "]" : "";
        String label = stamped || !tag.isEmpty() ? tag + "<" + stream + ">:" : "";
        return new LabelledOutlet(label, stamped, copies || file == null ? sink : null, file);
    }

    /** Open MPI's layout and modifiers. */
    private void makeDirectory(String text) throws LaunchException {
        int colon = text.lastIndexOf(':');
        List<String> modifiers =
                List.of(text.substring(colon + 1).toLowerCase(Locale.ROOT).split(",", -1));
        boolean modified = colon > 0 && List.of("nocopy", "nojobid").containsAll(modifiers);
        copies = !(modified && modifiers.contains("nocopy"));
        File top = new File(modified ? text.substring(0, colon) : text);
        File job = modified && modifiers.contains("nojobid") ? top : new File(top, "1");
        if (!(job.mkdirs() || job.isDirectory()) || !job.canWrite()) {
            throw new LaunchException(
                    LaunchException.FAILURE,
                    "--output-filename: cannot write in " + job.getAbsolutePath()
                            + ". Name a directory that you may write to.");
        }
        directory = job;
    }

    /** The file stays open until the launcher exits. */
    private @Nullable OutputStream file(int pe, String stream) throws IOException {
        if (directory == null) {
            return null;
        }
        String number = Integer.toString(pe);
        File own =
                new File(directory, "rank." + "0".repeat(Integer.toString(size).length() - number.length()) + number);
        Files.createDirectories(own.toPath());
        return new FileOutputStream(new File(own, stream));
    }

    /** Rewords the line in which a JVM names its debugging port, which does not say whose it is. */
    private final class DebuggerNotice implements Outlet {
        private static final Pattern LISTENING =
                Pattern.compile("Listening for transport dt_socket at address: (\\d+)\n");

        private final int pe;
        private final Outlet next;

        DebuggerNotice(int pe, Outlet next) {
            this.pe = pe;
            this.next = next;
        }

        @Override
        public void write(byte[] bytes, int length) throws IOException {
            Matcher notice = LISTENING.matcher(new String(bytes, 0, length, ISO_8859_1));
            while (notice.find()) {
                say("PE " + pe + " on " + Machine.hostName() + " listens for a debugger: jdb -attach 127.0.0.1:"
                        + notice.group(1));
            }
            byte[] rest = notice.replaceAll("").getBytes(ISO_8859_1);
            if (rest.length > 0) {
                next.write(rest, rest.length);
            }
        }
    }
}

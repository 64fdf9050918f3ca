package dev.jshmem.bootstrap;

import dev.jshmem.PeFailedException;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Stack traces as a job's last message shows them. */
final class StackTraces {
    private static final String CONSEQUENCE = "\tSuppressed: " + PeFailedException.class.getName();

    private StackTraces() {}

    /** Leaves out what {@code close()} threw because of the failure, on the way out of a try block. */
    static String of(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        StringBuilder kept = new StringBuilder();
        boolean skipping = false;
        for (String line : trace.toString().split("\n", 0)) {
            skipping = line.startsWith(CONSEQUENCE) || (skipping && line.startsWith("\t\t"));
            if (!skipping) {
                kept.append(line).append('\n');
            }
        }
        return kept.toString();
    }

    /** For a shutdown hook: the frames from {@code System.exit} outwards, each after a newline, if it was called. */
    static String ofExit() {
        StringBuilder text = new StringBuilder();
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            boolean outside = false;
            for (StackTraceElement frame : stack) {
                // Unlike an exception's, this stack has the JVM's hidden classes, and the names of loaders.
                if (outside && !frame.getClassName().contains("/")) {
                    text.append("\n\tat ")
                            .append(new StackTraceElement(
                                    frame.getClassName(),
                                    frame.getMethodName(),
                                    frame.getFileName(),
                                    frame.getLineNumber()));
                }
                outside |= frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit");
            }
            if (outside) {
                break;
            }
        }
        return text.toString();
    }
}

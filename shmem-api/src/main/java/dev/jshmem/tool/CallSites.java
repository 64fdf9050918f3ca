package dev.jshmem.tool;

import java.util.Optional;

/** Finds the line of the program from which the library was called. A walk costs microseconds. */
public final class CallSites {
    private static final StackWalker WALKER = StackWalker.getInstance();
    private static final String API = "dev.jshmem.";

    private CallSites() {}

    /** Such as {@code Stencil.step(Stencil.java:42)}. */
    public static String ofCaller() {
        return frameOfCaller().map(CallSites::format).orElse("the end of the program");
    }

    /** The same as a frame. It is empty if the library called itself, as at the end of {@code Shmem.run}. */
    public static Optional<StackTraceElement> frameOfCaller() {
        return WALKER.walk(frames ->
                        frames.filter(frame -> isProgram(frame.getClassName())).findFirst())
                .map(StackWalker.StackFrame::toStackTraceElement);
    }

    /** The same, for another thread. */
    public static String of(Thread thread) {
        return of(thread.getStackTrace());
    }

    /** The same, in a stack that has been taken already. */
    public static String of(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (isProgram(frame.getClassName())) {
                return format(frame);
            }
        }
        return "the end of the program";
    }

    private static String format(StackTraceElement frame) {
        String className = frame.getClassName();
        return className.substring(className.lastIndexOf('.') + 1) + "." + frame.getMethodName() + "("
                + frame.getFileName() + ":" + frame.getLineNumber() + ")";
    }

    /** Whether a class is neither the library's nor the JDK's. */
    public static boolean isProgram(String className) {
        if (!className.startsWith(API)) {
            return !className.startsWith("java.") && !className.startsWith("jdk.") && !className.startsWith("sun.");
        }
        int dot = className.indexOf('.', API.length());
        return dot >= 0
                && switch (className.substring(API.length(), dot)) {
                    case "global", "runtime", "tool", "tools", "spml", "btl", "knem", "linux", "mca", "bootstrap" ->
                        false;
                    default -> true;
                };
    }
}

package dev.jshmem.tool;

public final class CallSites {
    private CallSites() {}

    public static String ofCaller() {
        throw null;
    }

    public static String of(Thread thread) {
        throw null;
    }

    public static boolean isProgram(String className) {
        throw null;
    }
}

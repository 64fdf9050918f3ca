package dev.jshmem.linux;

import org.jspecify.annotations.Nullable;

/** Whether JShmem runs here. Elsewhere the numbers of its system calls would name other calls. */
public final class Platform {
    private static final String SYSTEM = System.getProperty("os.name");
    private static final String PROCESSOR = System.getProperty("os.arch");

    static final boolean IS_AARCH64 = PROCESSOR.equals("aarch64");

    private Platform() {}

    /** Two sentences that name this platform and the remedy, or null if it is supported. */
    public static @Nullable String refusal() {
        if (SYSTEM.equals("Linux") && (IS_AARCH64 || PROCESSOR.equals("amd64") || PROCESSOR.equals("x86_64"))) {
            return null;
        }
        return "JShmem runs on Linux on x86-64 or AArch64, and this is " + SYSTEM + " on " + PROCESSOR
                + ". Use such a host, or a Linux virtual machine or container for one of those processors.";
    }

    /** For the start of a command: on an unsupported platform it prints the refusal, and exits with status 1. */
    public static void exitIfUnsupported(String command) {
        String refusal = refusal();
        if (refusal != null) {
            System.err.println(command + ": " + refusal);
            System.exit(1);
        }
    }
}

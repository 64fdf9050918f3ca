package dev.jshmem.oshrun.base;

/** Tells the user of something that does not stop the job. */
public final class Notes {
    private static volatile boolean silenced;

    private Notes() {}

    /** For {@code --quiet}. */
    public static void silence() {
        silenced = true;
    }

    public static void print(String text) {
        if (!silenced) {
            System.err.println("oshrun: note: " + text);
        }
    }
}

package dev.jshmem.oshrun.base;

/** Tells the user of something that does not stop the job. */
public final class Notes {
    private Notes() {}

    public static void print(String text) {
        System.err.println("oshrun: note: " + text);
    }
}

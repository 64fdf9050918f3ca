package dev.jshmem.oshrun;

import dev.jshmem.Cmp;
import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * PE 0 and PE 1 wait for a word, and any others are in a close with an exception behind it. A line on PE 0's standard
 * input, if the argument is "rescue", has a thread write the words.
 */
public final class Deadlock {
    private Deadlock() {}

    public static void main(String[] arguments) {
        System.out.println("pid " + ProcessHandle.current().pid() + " of PE " + System.getenv("JSHMEM_PE"));
        try (Shmem shmem = Shmem.init()) {
            SymmetricLongs word = shmem.allocateLongs(1);
            if (shmem.myPe() > 1) {
                throw new IllegalStateException("to be caught");
            } else if (shmem.myPe() == 0 && arguments.length > 0) {
                Thread.ofPlatform().daemon().start(() -> {
                    IO.readln();
                    word.atomicSet(0, 1, 1);
                    word.atomicSet(0, 1, 0);
                });
            }
            word.waitUntil(0, Cmp.NE, 0); // the wait
        } catch (IllegalStateException e) {
            new Exception("collected").addSuppressed(e); // as the compiler's handler does, but the program goes on
            System.out.println("caught");
        }
    }

    /** How a report names the wait. */
    public static String site() throws IOException {
        List<String> lines =
                Files.readAllLines(Launch.checkout().resolve("oshrun/src/test/java/dev/jshmem/oshrun/Deadlock.java"));
        int line = lines.stream()
                        .map(text -> text.endsWith("// the wait"))
                        .toList()
                        .indexOf(true)
                + 1;
        return "to be written, at Deadlock.main(Deadlock.java:" + line + ")";
    }
}

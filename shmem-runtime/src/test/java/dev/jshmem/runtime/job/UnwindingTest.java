package dev.jshmem.runtime.job;

import static dev.jshmem.runtime.job.Unwinding.CATCHABLE;
import static dev.jshmem.runtime.job.Unwinding.FATAL;
import static dev.jshmem.runtime.job.Unwinding.NO;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each case is the body of a thread, which javac compiles. In it, {@code shmem} is a resource that asks why it is closed. */
class UnwindingTest {
    record Case(Unwinding expected, String code) {}

    private static final Case BARE = new Case(FATAL, "try (shmem) { fail(); }");

    private static final List<Case> CASES = List.of(
            // No exception is on its way.
            new Case(NO, "shmem.close();"),
            new Case(NO, "try (shmem) { work(); }"),
            new Case(NO, "try (var s = new Wrapper(shmem)) { work(); }"),
            new Case(NO, "try { work(); } finally { shmem.close(); }"),
            new Case(NO, "try { fail(); } catch (Exception e) { shmem.close(); }"),
            new Case(NO, "try { fail(); } catch (Throwable t) { shmem.close(); kept.addSuppressed(t); }"),
            new Case(NO, "try { shmem.close(); } catch (Throwable t) { kept.addSuppressed(t); throw kept; }"),
            new Case(NO, "try (var s = new Wrapper(shmem)) { work(); } fail();"),

            // The block that closes may drop the exception.
            new Case(NO, "try { fail(); } finally { shmem.close(); return; }"),
            new Case(NO, "try { fail(); } finally { shmem.close(); if (yes) return; }"),
            new Case(NO, "try { fail(); } finally { shmem.close(); if (!yes) System.exit(0); }"),
            new Case(NO, "try (AutoCloseable s = () -> { shmem.close(); if (!yes) System.exit(0); }) { fail(); }"),

            // Resources and finally blocks.
            BARE,
            new Case(FATAL, "try (var s = same(shmem)) { fail(); }"),
            new Case(FATAL, "try (var a = other(); shmem; var b = other()) { fail(); }"),
            new Case(FATAL, "try (shmem) { if (!yes) return; fail(); }"),
            new Case(FATAL, "try (shmem) { fail(); } System.exit(0);"),
            new Case(FATAL, "try { fail(); } finally { shmem.close(); }"),
            new Case(FATAL, "try { fail(); } finally { if (shmem != null) shmem.close(); work(); }"),
            new Case(FATAL, "try { fail(); } finally { try { shmem.close(); } catch (Exception e) { work(); } }"),
            new Case(FATAL, "try { fail(); } catch (Exception e) { shmem.close(); throw e; }"),

            // The program's own close methods.
            new Case(FATAL, "try (var s = new Wrapper(shmem)) { fail(); }"),
            new Case(FATAL, "try (var s = new Wrapper(new Wrapper(shmem))) { fail(); }"),
            new Case(FATAL, "try (AutoCloseable s = shmem::close) { fail(); }"),
            new Case(FATAL, "try (AutoCloseable s = () -> closeQuietly(shmem)) { fail(); }"),
            new Case(FATAL, "try (AutoCloseable s = () -> { try (shmem) { work(); } }) { fail(); }"),
            new Case(FATAL, "try (AutoCloseable s = () -> List.of(shmem).forEach(Base::closeQuietly)) { fail(); }"),
            new Case(FATAL, "try { fail(); } finally { closeQuietly(shmem); }"),
            new Case(CATCHABLE, "try (var s = new Wrapper(shmem)) { fail(); } catch (Exception e) { work(); }"),

            // Handlers further out that throw the exception on.
            new Case(FATAL, "failIn(shmem);"),
            new Case(FATAL, "try (var a = other()) { failIn(shmem); }"),
            new Case(FATAL, "synchronized (this) { failIn(shmem); }"),
            new Case(FATAL, "try { failIn(shmem); } finally { for (int i = 0; i < 2; i++) work(); }"),
            new Case(FATAL, "try { failIn(shmem); } finally { try (var a = other()) { work(); } }"),
            new Case(FATAL, "try { work(); } catch (Exception e) { work(); } failIn(shmem);"),

            // Handlers further out that may stop it.
            new Case(CATCHABLE, "try (shmem) { fail(); } catch (Exception e) { work(); }"),
            new Case(CATCHABLE, "try { failIn(shmem); } catch (Exception e) { kept.addSuppressed(e); }"),
            new Case(CATCHABLE, "try { failIn(shmem); } catch (Throwable t) { kept.addSuppressed(t); }"),
            new Case(CATCHABLE, "try { failIn(shmem); } catch (Exception e) { } kept.addSuppressed(new Error());"),
            new Case(CATCHABLE, "try { failIn(shmem); } catch (Exception e) { throw e; }"),
            new Case(
                    CATCHABLE,
                    "var a = other(); try { failIn(shmem); } catch (Throwable t) {"
                            + " try { a.close(); } catch (Throwable s) { t.addSuppressed(s); } }"),
            new Case(CATCHABLE, "try (var a = other()) { failIn(shmem); } catch (Exception e) { work(); }"),
            new Case(CATCHABLE, "try { failIn(shmem); } finally { return; }"),
            new Case(CATCHABLE, "try { failIn(shmem); } finally { if (!yes) Runtime.getRuntime().halt(0); }"),
            new Case(CATCHABLE, "do { try { failIn(shmem); } finally { if (yes) continue; } } while (!yes);"),
            new Case(CATCHABLE, "try { failIn(shmem); } finally { switch (hashCode()) { case 1: return; } }"),
            new Case(CATCHABLE, "try { failIn(shmem); } finally { try { fail(); } catch (Exception e) { return; } }"),
            new Case(CATCHABLE, "new FutureTask<>(() -> { failIn(shmem); return 0; }).run();"));

    private static final String SHARED_SOURCE = """
            import java.util.List;
            import java.util.concurrent.FutureTask;

            record Wrapper(AutoCloseable inner) implements AutoCloseable {
                public void close() throws Exception { inner.close(); }
            }

            abstract class Base implements Runnable {
                static boolean yes = true;
                static Exception kept = new Exception();
                AutoCloseable resource;

                abstract void body(AutoCloseable shmem) throws Exception;
                public void run() { this.<RuntimeException>runUnchecked(); }
                @SuppressWarnings("unchecked")
                <E extends Exception> void runUnchecked() throws E { ((Body<E>) (Body<Exception>) this::body).run(resource); }
                interface Body<E extends Exception> { void run(AutoCloseable shmem) throws E; }

                static void work() {}
                static void fail() { throw new IllegalStateException("planted"); }
                static void failIn(AutoCloseable shmem) throws Exception { try (shmem) { fail(); } }
                static void closeQuietly(AutoCloseable shmem) { try { shmem.close(); } catch (Exception e) {} }
                static AutoCloseable same(AutoCloseable shmem) { return shmem; }
                static AutoCloseable other() { return () -> {}; }
            }
            """;

    private static URLClassLoader compiled;

    @BeforeAll
    static void compile(@TempDir Path directory) throws IOException {
        StringBuilder source = new StringBuilder(SHARED_SOURCE);
        for (int i = 0; i < CASES.size(); i++) {
            source.append("""
                    class Case%d extends Base {
                        Case%1$d(AutoCloseable resource) { this.resource = resource; }
                        void body(AutoCloseable shmem) throws Exception { %s }
                    }
                    """.formatted(i, CASES.get(i).code()));
        }
        Path file = Files.writeString(directory.resolve("Cases.java"), source);
        assertEquals(
                0,
                ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-proc:none", file.toString()));
        compiled = new URLClassLoader(new URL[] {directory.toUri().toURL()});
    }

    @AfterAll
    static void unload() throws IOException {
        compiled.close();
    }

    @ParameterizedTest
    @FieldSource("CASES")
    void onAPlatformThread(Case example) throws Exception {
        assertEquals(List.of(example.expected()), answers(example, Thread.ofPlatform(), true));
    }

    @ParameterizedTest
    @FieldSource("CASES")
    void onAVirtualThread(Case example) throws Exception {
        assertEquals(List.of(example.expected()), answers(example, Thread.ofVirtual(), true));
    }

    @Test
    void theProgramsOwnHandlerOfUncaughtExceptionsMayLetTheJobGoOn() throws Exception {
        assertEquals(List.of(CATCHABLE), answers(BARE, Thread.ofPlatform(), false));
    }

    private static List<Unwinding> answers(Case example, Thread.Builder threads, boolean uncaughtEndsJob)
            throws Exception {
        List<Unwinding> answers = new ArrayList<>();
        AutoCloseable shmem = () -> answers.add(Unwinding.ofThisThread(uncaughtEndsJob));
        var constructor =
                compiled.loadClass("Case" + CASES.indexOf(example)).getDeclaredConstructor(AutoCloseable.class);
        constructor.setAccessible(true);
        threads.uncaughtExceptionHandler((_, _) -> {})
                .start((Runnable) constructor.newInstance(shmem))
                .join();
        return answers;
    }
}

package dev.jshmem.suite.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.testing.Launch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way in, on a JVM that is told that it runs elsewhere. */
class UnsupportedPlatformTest {
    private static final String ENTRY = "dev.jshmem.suite.jobs.UnsupportedPlatformTest$Entry";

    @ParameterizedTest
    @CsvSource({
        "Mac OS X,   aarch64, dev.jshmem.oshrun.Oshrun,     true,         'oshrun: '",
        "Linux,      riscv64, dev.jshmem.oshrun.OshmemInfo, --transports, 'oshmem_info: '",
        "Linux,      ppc64le, " + ENTRY + ",                init,         'ShmemException: init: '",
        "Mac OS X,   x86_64,  " + ENTRY + ",                run,          'ShmemException: init: '",
        "Windows 11, amd64,   " + ENTRY + ",                embedded,     'ShmemException: init: '",
        "Linux,      s390x,   " + ENTRY + ",                call,         'LinkageError: '"
    })
    void theRefusalNamesThePlatformBeforeAnyNativeCall(
            String system, String processor, String main, String argument, String prefix) {
        Launch.Result result = Launch.oshjava(
                        "-Dos.name=" + system,
                        "-Dos.arch=" + processor,
                        "-verbose:class",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main,
                        argument)
                .run();
        assertEquals(1, result.status(), result.err());
        String expected =
                prefix + "JShmem runs on Linux on x86-64 or AArch64, and this is " + system + " on " + processor;
        assertTrue(result.err().lines().findFirst().orElse("").contains(expected), result.err());
        assertTrue(result.out().contains("dev.jshmem.linux.Platform"), "the log lists the loaded classes");
        assertFalse(result.out().contains("DowncallLinker"), "a native call was linked");
    }

    static final class Entry {
        private Entry() {}

        public static void main(String[] args) {
            switch (args[0]) {
                case "init" -> Shmem.init().close();
                case "run" -> Shmem.run(_ -> {});
                case "embedded" -> Shmem.run(2, _ -> {});
                default -> System.out.println(Machine.pid());
            }
        }
    }
}

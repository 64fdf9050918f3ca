package dev.jshmem.btl.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.Protection;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** CMA between two real processes, of which the target stops being dumpable. */
class LateRefusalTest {
    private static final int PR_SET_DUMPABLE = 4;

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void cmaGivesUpOnThatPeerAloneAndSaysNothing() throws Exception {
        List<String> command = new ArrayList<>();
        if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) { // root may attach to anything
            command.addAll(List.of("setpriv", "--bounding-set=-sys_ptrace", "--inh-caps=-sys_ptrace"));
        }
        command.addAll(java(Origin.class));
        Process origin = new ProcessBuilder(command).redirectErrorStream(true).start();
        assertEquals("""
                true 42
                false false, 1 failed
                messages, since cma gave EPERM (operation not permitted)
                cma
                """, new String(origin.getInputStream().readAllBytes(), UTF_8));
        assertEquals(0, origin.waitFor());
    }

    private static List<String> java(Class<?> main) {
        return List.of(
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
    }

    static final class Origin {
        static void main() throws IOException {
            Process target = new ProcessBuilder(java(Target.class))
                    .redirectErrorStream(true)
                    .start();
            try (BufferedReader answers = target.inputReader(UTF_8)) {
                long address = Long.parseLong(answers.readLine());
                CmaCopy copy = new CmaCopy(0, new long[] {0, target.pid(), Machine.pid()});
                long key = copy.register(Memory.ALL.asSlice(address, Long.BYTES), Protection.READ_WRITE)
                        .orElseThrow()
                        .key();
                RemoteRegion region = new RemoteRegion(1, address, key);
                long[] value = new long[1];
                System.out.println(Copies.get(copy, 1, region, 0, value, 0, Long.BYTES) + " " + value[0]);
                target.getOutputStream().write(0);
                target.getOutputStream().flush();
                answers.readLine();
                boolean got = Copies.get(copy, 1, region, 0, value, 0, Long.BYTES);
                boolean put = Copies.put(copy, 1, region, 0, value, 0, Long.BYTES);
                Map<String, Long> counters = new HashMap<>();
                copy.addCounters(counters);
                System.out.println(got + " " + put + ", " + counters.get("vader.copy.failures") + " failed");
                System.out.println(copy.describe(1));
                System.out.println(copy.describe(2));
            } finally {
                target.destroy();
            }
        }

        private Origin() {}
    }

    static final class Target {
        static void main() throws IOException {
            System.out.println(Arena.global().allocateFrom(JAVA_LONG, 42).address());
            while (System.in.read() >= 0) {
                System.out.println(Syscall.PRCTL.call(PR_SET_DUMPABLE, 0, 0));
            }
        }

        private Target() {}
    }
}

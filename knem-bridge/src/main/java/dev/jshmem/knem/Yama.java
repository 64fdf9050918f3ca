package dev.jshmem.knem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Syscall;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The security module that decides who may use CMA on a process. In its default scope, 1, only a process's ancestors may,
 * and the one process that it names, with all that one's descendants.
 */
public final class Yama {
    static final long NOBODY = 0;

    private static final int PR_SET_PTRACER = 0x59616d61;
    private static final long INIT = 1;

    /** Every launcher sets one of these for a PE. A wrapper script around the PE has it too, but the launcher has not. */
    private static final List<String> RANK_VARIABLES = List.of("JSHMEM_PE", "PMIX_RANK", "PMI_RANK", "PMI_ID");

    private Yama() {}

    /** The value of {@code kernel.yama.ptrace_scope}, which is 0 if the kernel has no Yama. */
    public static int scope() {
        return (int) Machine.field(Machine.read("/proc/sys/kernel/yama/ptrace_scope"), "", 0);
    }

    /** Lets the other PEs of this host in, by naming the launcher that they descend from. A trial copy shows if it took. */
    public static void admitLauncher() {
        long launcher = scope() == 1 ? findLauncher("/proc", System.getenv()) : NOBODY;
        if (launcher != NOBODY) {
            Syscall.PRCTL.call(PR_SET_PTRACER, launcher, 0);
        }
    }

    /** The closest ancestor that does not have this PE's rank. It is needed before the PEs know each other's ids. */
    static long findLauncher(String proc, Map<String, String> environment) {
        List<String> ranks = new ArrayList<>();
        for (String name : RANK_VARIABLES) {
            if (environment.containsKey(name)) {
                ranks.add(String.join("", "\0", name, "=", environment.get(name), "\0"));
            }
        }
        long ancestor = ranks.isEmpty() ? NOBODY : parent(proc, "self");
        while (ancestor != NOBODY) {
            String variables = environmentOf(proc, ancestor);
            if (!containsAll(variables, ranks)) {
                // Another user's init has adopted this PE. To name it would admit every process.
                return ancestor == INIT && variables.isEmpty() ? NOBODY : ancestor;
            }
            ancestor = parent(proc, Long.toString(ancestor));
        }
        return NOBODY;
    }

    private static long parent(String proc, String process) {
        return Machine.field(Machine.read(String.join("/", proc, process, "status")), "PPid:", NOBODY);
    }

    /** Each variable between two NULs. Empty for another user's process, such as Slurm's daemon. */
    private static String environmentOf(String proc, long process) {
        try (InputStream in = new FileInputStream(String.join("/", proc, Long.toString(process), "environ"))) {
            return "\0".concat(new String(in.readAllBytes(), ISO_8859_1));
        } catch (IOException e) {
            return "";
        }
    }

    private static boolean containsAll(String text, List<String> parts) {
        for (String part : parts) {
            if (!text.contains(part)) {
                return false;
            }
        }
        return true;
    }
}

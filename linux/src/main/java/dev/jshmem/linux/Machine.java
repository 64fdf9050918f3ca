package dev.jshmem.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;

/** Facts about this machine and this process's share of it. */
public final class Machine {
    public static final int RLIMIT_FSIZE = 1;
    public static final int RLIMIT_NPROC = 6;
    public static final int RLIMIT_NOFILE = 7;
    public static final int RLIMIT_MEMLOCK = 8;
    public static final int RLIMIT_AS = 9;

    public static final int CAP_IPC_LOCK = 14;
    public static final int CAP_SYS_PTRACE = 19;
    public static final int CAP_SYS_RESOURCE = 24;

    private static final int CPU_MASK_BYTES = 1024;

    private Machine() {}

    public static long pid() {
        return Syscall.GETPID.call(0, 0, 0);
    }

    public static String hostName() {
        return read("/proc/sys/kernel/hostname").strip();
    }

    /** The same in every namespace and container of one running kernel. */
    public static String bootId() {
        return read("/proc/sys/kernel/random/boot_id").strip();
    }

    /** The CPUs that the calling thread may run on. */
    public static BitSet allowedCpus() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(CPU_MASK_BYTES, Long.BYTES);
            Syscall.SCHED_GETAFFINITY.check(Syscall.SCHED_GETAFFINITY.call(0, CPU_MASK_BYTES, mask.address()));
            return BitSet.valueOf(mask.toArray(JAVA_BYTE));
        }
    }

    /** How many CPUs the host has running, whichever this process may use. */
    public static int onlineCpus() {
        return (int) read("/proc/stat")
                .lines()
                .filter(line -> line.startsWith("cpu") && !line.startsWith("cpu "))
                .count();
    }

    /** Whether this process has one of the {@code CAP_} capabilities in effect. */
    public static boolean hasCapability(int capability) {
        String label = "\nCapEff:\t";
        String status = read("/proc/self/status");
        int start = status.indexOf(label) + label.length();
        return start >= label.length()
                && (Long.parseUnsignedLong(status, start, status.indexOf('\n', start), 16) >>> capability & 1) == 1;
    }

    /** The soft limit, or {@link Long#MAX_VALUE} for none. */
    public static long limit(int resource) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(2 * Long.BYTES, Long.BYTES);
            long soft =
                    Syscall.PRLIMIT.call(0, resource, 0, limits.address(), 0, 0) < 0 ? -1 : limits.get(JAVA_LONG, 0);
            return soft < 0 ? Long.MAX_VALUE : soft;
        }
    }

    public static long mappedBytes() {
        return field(read("/proc/self/status"), "VmSize:", 0) << 10;
    }

    public static long totalMemoryBytes() {
        return field(read("/proc/meminfo"), "MemTotal:", 1L << 30) << 10;
    }

    /** What the kernel can hand out without swapping, whatever the cgroup allows. */
    public static long availableMemoryBytes() {
        return field(read("/proc/meminfo"), "MemAvailable:", 1L << 30) << 10;
    }

    /** How many processes the kernel has killed for want of memory, in any cgroup, since it started. */
    public static long outOfMemoryKills() {
        return field(read("/proc/vmstat"), "oom_kill ", 0);
    }

    /** Bytes from the kernel's generator; {@code SecureRandom} would cost tens of milliseconds of start-up. */
    public static byte[] randomBytes(int count) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(count);
            Syscall.GETRANDOM.check(Syscall.GETRANDOM.call(bytes.address(), count, 0));
            return bytes.toArray(JAVA_BYTE);
        }
    }

    /** A kernel file's text, or nothing if it is absent. A stream, since an interrupt would close a channel. */
    public static String read(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readNBytes(1 << 16), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    /** The number that follows {@code label} at the start of a line. */
    public static long field(String text, String label, long absent) {
        int line = text.startsWith(label) ? 0 : text.indexOf("\n".concat(label));
        if (line < 0) {
            return absent;
        }
        int start = text.indexOf(label, line) + label.length();
        while (start < text.length() && (text.charAt(start) == ' ' || text.charAt(start) == '\t')) {
            start++;
        }
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return end == start ? absent : Long.parseLong(text, start, end, 10);
    }
}

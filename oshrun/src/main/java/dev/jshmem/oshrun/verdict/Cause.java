package dev.jshmem.oshrun.verdict;

import dev.jshmem.bootstrap.watch.PeSets;
import java.util.BitSet;

/** One way in which PEs have failed, with the PEs that failed so. */
final class Cause {
    private static final String ADVICE = " without finalizing, while the job needed it. Use Shmem.run, or close() what"
            + " init() returned; globalExit ends a job early.";

    private final BitSet pes = new BitSet();
    private final int first;
    private final int status;
    private final String text;

    /** What equal failures have in common. */
    private final String likeness;

    private boolean detailsDiffer;

    private Cause(int pe, int status, String text, String likeness) {
        this.first = pe;
        this.status = status;
        this.text = text;
        this.likeness = likeness;
        pes.set(pe);
    }

    private Cause(int pe, int status, String text) {
        this(pe, status, text, text);
    }

    /** Exceptions are equal if their classes and frames are, since a message often has a PE's own numbers in it. */
    static Cause exception(int pe, String trace) {
        String text = " failed: " + trace.stripTrailing();
        StringBuilder likeness =
                new StringBuilder(trace.split(":", 2)[0].lines().findFirst().orElse(""));
        trace.lines().filter(line -> line.startsWith("\tat ")).forEach(likeness::append);
        return new Cause(pe, 1, text, likeness.toString());
    }

    /**
     * @param detail lines to follow, each after a newline. If there are any, the PE chose its status itself
     * @param memoryRanOut whether the kernel has killed any process for want of memory since the job started
     */
    static Cause exit(int pe, int status, String detail, boolean memoryRanOut) {
        String signal = !detail.isEmpty()
                ? ""
                : switch (status - Verdict.SIGNAL_BASE) {
                    case 1 -> " (SIGHUP)";
                    case 2 -> " (SIGINT)";
                    case 4 -> " (SIGILL)";
                    case 6 -> " (SIGABRT)";
                    case 7 -> " (SIGBUS)";
                    case 8 -> " (SIGFPE)";
                    case 9 ->
                        memoryRanOut
                                ? " (SIGKILL), and the kernel's OOM killer has struck. Lower -np or -Xmx, or raise the"
                                        + " job's memory limit"
                                : " (SIGKILL)";
                    case 10 -> " (SIGUSR1)";
                    case 11 -> " (SIGSEGV)";
                    case 13 -> " (SIGPIPE)";
                    case 15 -> " (SIGTERM)";
                    case 24 -> " (SIGXCPU: see ulimit -t)";
                    case 25 -> " (SIGXFSZ: see ulimit -f)";
                    default -> "";
                };
        return new Cause(pe, status, " exited with status " + status + signal + "." + detail);
    }

    /** @param exited false if the JVM has ended inside a wrapper that has not */
    static Cause desertion(int pe, boolean exited, String detail) {
        return new Cause(pe, 1, (exited ? " exited with status 0" : " ended") + ADVICE + detail);
    }

    static Cause absence(int pe, int waiting) {
        return new Cause(
                pe,
                1,
                " exited with status 0 while PE " + waiting + " waits for it in init. Every PE must call Shmem.run or"
                        + " init, and equally often.",
                "absent");
    }

    boolean isLike(Cause other) {
        return status == other.status && likeness.equals(other.likeness);
    }

    /** Takes in the PE of an equal failure, and returns whether that is new. */
    boolean add(Cause other) {
        boolean news = !pes.get(other.first);
        pes.set(other.first);
        detailsDiffer |= !text.equals(other.text) && !anonymous().equals(other.anonymous());
        return news;
    }

    Verdict verdict(String host) {
        String whose = detailsDiffer && text.contains("\n")
                ? "\n(The message is PE " + first + "'s. The others' differ.)"
                : "";
        return new Verdict(status, PeSets.name(pes) + " on " + host + text + whose);
    }

    private String anonymous() {
        return text.replaceAll("\\bPE " + first + "\\b", "PE");
    }
}

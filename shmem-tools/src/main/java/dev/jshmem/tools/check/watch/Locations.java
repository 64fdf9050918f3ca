package dev.jshmem.tools.check.watch;

import dev.jshmem.tool.CallSites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers the lines of the program, so that a hook can pass one as a constant. The lowest bit marks a call of
 * {@code getLocal} or {@code setLocal}.
 */
public final class Locations {
    public static final int UNKNOWN = 0;

    private static final List<StackTraceElement> FRAMES = new ArrayList<>();
    private static final Map<StackTraceElement, Integer> NUMBERS = new HashMap<>();

    private Locations() {}

    public static synchronized int of(StackTraceElement frame, boolean isElementCall) {
        int number = NUMBERS.computeIfAbsent(frame, _ -> {
            FRAMES.add(frame);
            return FRAMES.size();
        });
        return number << 1 | (isElementCall ? 1 : 0);
    }

    /** By a walk of the stack, which costs microseconds. */
    public static int ofCaller() {
        return CallSites.frameOfCaller().map(frame -> of(frame, false)).orElse(1);
    }

    public static boolean isElementCall(int location) {
        return (location & 1) != 0;
    }

    /** Such as {@code Stencil.step(Stencil.java:42)}. */
    public static synchronized String text(int location) {
        int number = location >>> 1;
        return CallSites.of(number == 0 ? new StackTraceElement[0] : new StackTraceElement[] {FRAMES.get(number - 1)});
    }
}

package dev.jshmem.oshrun.pmi;

import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.oshrun.verdict.Referee;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** PMI-1's barrier. Entering does not block, so a waiting PE's session still hears of its abort or its death. */
final class PmiBarrier {
    private final int size;
    private final Referee referee;
    private final Map<Integer, LineChannel> waiting = new HashMap<>();
    private int completed;

    PmiBarrier(int size, Referee referee) {
        this.size = size;
        this.referee = referee;
    }

    synchronized int completed() {
        return completed;
    }

    synchronized void enter(int pe, LineChannel channel) {
        waiting.put(pe, channel);
        referee.enteredBarrier(pe);
        if (waiting.size() < size) {
            return;
        }
        completed++;
        referee.barrierReleased();
        for (LineChannel waiter : waiting.values()) {
            try {
                waiter.writeLine("cmd=barrier_out");
            } catch (IOException e) {
                // That PE's own session reports its end.
            }
        }
        waiting.clear();
    }
}

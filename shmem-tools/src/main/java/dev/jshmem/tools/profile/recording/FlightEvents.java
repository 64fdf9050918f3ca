package dev.jshmem.tools.profile.recording;

import dev.jshmem.tool.Blocking;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** One thread's blocking calls, as Flight Recorder events. */
final class FlightEvents {
    /** An event with its stack trace costs about a hundredth of this. */
    private static final String THRESHOLD = "100 us";

    @Name("dev.jshmem.Collective")
    @Label("Collective")
    @Category("JShmem")
    @Threshold(THRESHOLD)
    static final class CollectiveEvent extends Event {
        @Label("Operation")
        @Nullable
        String operation;

        @Label("PE")
        int pe;

        @Label("Team Size")
        int teamSize;

        @Label("Sequence")
        @Description("How many collectives the team has had before. It is the same on every member")
        long sequence;
    }

    @Name("dev.jshmem.Wait")
    @Label("Wait")
    @Description("A wait, a lock, a quiet or a transfer that waited for another PE")
    @Category("JShmem")
    @Threshold(THRESHOLD)
    static final class WaitEvent extends Event {
        @Label("Operation")
        @Nullable
        String operation;

        @Label("Target PE")
        @Description("The target of a transfer, or else -1")
        int target;
    }

    private @Nullable Event current;

    void begin(boolean collective) {
        current = collective ? new CollectiveEvent() : new WaitEvent();
        current.begin();
    }

    void commit(String operation, Blocking.@Nullable Collective collective, int peer) {
        if (current instanceof CollectiveEvent event && collective != null) {
            event.operation = operation;
            event.pe = collective.worldPes()[collective.member()];
            event.teamSize = collective.worldPes().length;
            event.sequence = collective.sequence();
            event.commit();
        } else if (current instanceof WaitEvent event) {
            event.operation = operation;
            event.target = peer;
            event.commit();
        }
        current = null;
    }
}

package dev.jshmem.tools.check.analysis;

import dev.jshmem.tools.check.log.Clock;
import dev.jshmem.tools.check.log.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Orders what a thread had completed at a mailbox's {@code send} before that message's handler. */
final class MessageOrder {
    /** Past this many on their way to one PE, two become one, which can hide a race but not invent one. */
    private static final int MAX_SENDS = 1024;

    private record Route(long mailbox, int sender, int receiver) {}

    private record Send(long message, Clock clock) {}

    private final Map<Route, Deque<Send>> onTheirWay = new HashMap<>();

    void sent(Origin sender, Event event) {
        sender.publishStores();
        Deque<Send> sends =
                onTheirWay.computeIfAbsent(new Route(event.word(1), sender.pe, event.low(2)), _ -> new ArrayDeque<>(2));
        Send send = new Send(event.word(3), sender.clock());
        if (sends.size() == MAX_SENDS) {
            Send last = sends.removeLast();
            send = new Send(last.message, send.clock.join(last.clock));
        }
        sends.add(send);
    }

    /** A PE's handlers run one after another, so each also follows the sends of the messages before its own. */
    void received(Origin receiver, Event event) {
        receiver.afterMessage = true;
        Route route = new Route(event.word(1), event.low(2), receiver.pe);
        Deque<Send> sends = onTheirWay.get(route);
        while (sends != null && !sends.isEmpty() && sends.getFirst().message <= event.word(3)) {
            receiver.acquire(sends.removeFirst().clock);
        }
        if (sends != null && sends.isEmpty()) {
            onTheirWay.remove(route);
        }
    }
}

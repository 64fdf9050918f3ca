package dev.jshmem.spml.send;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** How often each protocol ran. Direct loads and stores are not counted, since that would double their cost. */
public final class SendCounters {
    enum Event {
        SEND_PUT,
        SEND_GET,
        SEND_ATOMIC,
        SEND_SCATTER,
        SEND_GATHER,
        SEND_FLUSH
    }

    private final AtomicLongArray counts = new AtomicLongArray(Event.values().length);

    SendCounters() {}

    /** Threads that race may lose a count: a locked add would slow a packed put by a fifth. */
    @SuppressWarnings("EnumOrdinal")
    void count(Event event) {
        counts.setOpaque(event.ordinal(), counts.getOpaque(event.ordinal()) + 1);
    }

    @SuppressWarnings("EnumOrdinal")
    public void addTo(Map<String, Long> all) {
        for (Event event : Event.values()) {
            all.put(event.name().toLowerCase(Locale.ROOT).replace('_', '.'), counts.get(event.ordinal()));
        }
    }
}

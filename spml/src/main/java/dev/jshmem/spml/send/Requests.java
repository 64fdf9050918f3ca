package dev.jshmem.spml.send;

import dev.jshmem.btl.LocalBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Every {@link Request} of this PE, by the slot in its id, so that the thread that delivers a reply finds it. */
public final class Requests {
    private static final int FIRST_CAPACITY = 16;

    /** Written again after each change, so that readers need no lock. */
    private volatile @Nullable Request[] slots = new Request[FIRST_CAPACITY];

    private int count;

    public Requests() {}

    /** Makes a request that lasts as long as the job. The caller reuses it, and bounds their number. */
    public synchronized Request create(LocalBuffer destination) {
        @Nullable Request[] grown = count < slots.length ? slots : Arrays.copyOf(slots, 2 * count);
        Request request = new Request(count, destination);
        grown[count++] = request;
        slots = grown;
        return request;
    }

    /** Hands a reply to the request that it names. Returns false if there is none. */
    boolean receive(int source, long id, long position, long payload, int bytes) {
        @Nullable Request[] current = slots;
        int slot = (int) id;
        Request request = slot >= 0 && slot < current.length ? current[slot] : null;
        return request != null && request.receive(source, id, position, payload, bytes);
    }
}

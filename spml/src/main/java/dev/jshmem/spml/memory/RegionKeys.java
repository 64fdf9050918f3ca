package dev.jshmem.spml.memory;

import dev.jshmem.Protection;
import dev.jshmem.btl.OneSided;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.spml.peers.Link;
import dev.jshmem.spml.peers.Links;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Memory that this PE has registered with its transports, and what every PE that has a counterpart says of it: the base, the
 * length, the protection, where in the region it starts, and a key for each transport of the job.
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
final class RegionKeys implements Runnable {
    private static final int BASE = 0;
    private static final int LENGTH = 1;
    private static final int PROTECTION = 2;
    private static final int START = 3;
    private static final int KEYS = 4;
    private static final Protection[] PROTECTIONS = Protection.values();

    private final List<OneSided.Registration> registrations = new ArrayList<>();
    private final long[] own;
    private final IntUnaryOperator memberOfPe;
    private long[] all = new long[0];

    /** Made on first use. Threads that race make equal ones. */
    private @Nullable RemoteRegion[] remotes = new RemoteRegion[0];

    /** Registers {@code memory}, whose region has its offset 0 at {@code base}. {@code memberOfPe} gives a PE's place in the exchange. */
    RegionKeys(
            Links links,
            long base,
            MemorySegment memory,
            Protection protection,
            boolean isHeap,
            IntUnaryOperator memberOfPe) {
        this.memberOfPe = memberOfPe;
        own = new long[KEYS + links.allowedCount()];
        Arrays.fill(own, RemoteRegion.NO_KEY);
        own[BASE] = base;
        own[LENGTH] = memory.byteSize();
        own[START] = memory.address() - base;
        own[PROTECTION] = protection.ordinal();
        for (Link link : links.all()) {
            if (link.oneSided != null && memory.byteSize() > 0 && (!isHeap || link.capabilities.registersHeap())) {
                Optional<OneSided.Registration> registration = link.oneSided.register(memory, protection);
                if (registration.isPresent()) {
                    registrations.add(registration.get());
                    own[KEYS + link.index] = registration.get().key();
                }
            }
        }
    }

    /** This PE's words, to be gathered from all members. */
    long[] words() {
        return own.clone();
    }

    void accept(long[] gathered) {
        all = gathered;
        remotes = new RemoteRegion[gathered.length / own.length];
    }

    /** The program is closing the arena of the exposed memory, which peers may still be using. */
    @Override
    public synchronized void run() {
        for (OneSided.Registration registration : registrations) {
            registration.revoke();
        }
        registrations.clear();
    }

    /** Ends the registrations. */
    synchronized void close() {
        for (OneSided.Registration registration : registrations) {
            registration.close();
        }
        registrations.clear();
    }

    long base(int pe) {
        return word(pe, BASE);
    }

    long length(int pe) {
        return word(pe, LENGTH);
    }

    Protection protection(int pe) {
        return PROTECTIONS[(int) word(pe, PROTECTION)];
    }

    RemoteRegion remote(int id, int pe, Link link) {
        int member = memberOfPe.applyAsInt(pe);
        RemoteRegion remote = remotes[member];
        if (remote == null) {
            remote = new RemoteRegion(id, base(pe), word(pe, KEYS + link.index), word(pe, START));
            remotes[member] = remote;
        }
        return remote;
    }

    private long word(int pe, int index) {
        return all[memberOfPe.applyAsInt(pe) * own.length + index];
    }
}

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
import org.jspecify.annotations.Nullable;

/**
 * Memory that this PE has registered with its transports, and what every PE says of its own counterpart: the base, the
 * length, the protection, and a key for each transport of the job.
 */
@SuppressWarnings("EnumOrdinal") // all PEs run one release
final class RegionKeys implements Runnable {
    private static final int BASE = 0;
    private static final int LENGTH = 1;
    private static final int PROTECTION = 2;
    private static final int KEYS = 3;
    private static final Protection[] PROTECTIONS = Protection.values();

    private final List<OneSided.Registration> registrations = new ArrayList<>();
    private final long[] own;
    private long[] all = new long[0];

    /** Made on first use. Threads that race make equal ones. */
    private @Nullable RemoteRegion[] remotes = new RemoteRegion[0];

    /** Registers {@code memory}, whose region has its offset 0 at {@code base}. */
    RegionKeys(Links links, long base, MemorySegment memory, Protection protection, boolean isHeap) {
        own = new long[KEYS + links.allowedCount()];
        Arrays.fill(own, RemoteRegion.NO_KEY);
        own[BASE] = base;
        own[LENGTH] = memory.byteSize();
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

    /** This PE's words, to be gathered from all PEs. */
    long[] words() {
        return own.clone();
    }

    void accept(long[] gathered) {
        all = gathered;
        remotes = new RemoteRegion[gathered.length / own.length];
    }

    /** Ends the registrations. The thread that closes an exposed arena may call it too. */
    @Override
    public synchronized void run() {
        for (OneSided.Registration registration : registrations) {
            registration.close();
        }
        registrations.clear();
    }

    long base(int pe) {
        return all[pe * own.length + BASE];
    }

    long length(int pe) {
        return all[pe * own.length + LENGTH];
    }

    Protection protection(int pe) {
        return PROTECTIONS[(int) all[pe * own.length + PROTECTION]];
    }

    RemoteRegion remote(int id, int pe, Link link) {
        RemoteRegion remote = remotes[pe];
        if (remote == null) {
            remote = new RemoteRegion(id, base(pe), all[pe * own.length + KEYS + link.index]);
            remotes[pe] = remote;
        }
        return remote;
    }
}

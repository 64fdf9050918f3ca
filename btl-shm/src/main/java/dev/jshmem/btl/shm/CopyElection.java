package dev.jshmem.btl.shm;

import dev.jshmem.Protection;
import dev.jshmem.ShmemException;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.RemoteRegion;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.knem.Cma;
import dev.jshmem.knem.CopyUnavailableException;
import dev.jshmem.knem.Knem;
import dev.jshmem.knem.KnemDriver;
import dev.jshmem.knem.Yama;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import dev.jshmem.mca.Parameter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the PEs of a host agree on knem, CMA or neither. Each {@link #offer}s a token in its memory, tries to copy the next
 * PE's for its {@link #vote}, and then all {@link #decide} on the best mechanism that worked for everyone.
 */
final class CopyElection {
    /** A vote that leaves the offer as it is, for a PE that must publish something for another reason. */
    static final String NO_OBJECTION = "3";

    private static final Parameter PARAMETER = Parameter.BTL_VADER_SINGLE_COPY_MECHANISM;
    private static final String NONE = "none";

    /** Best first. A mechanism's index is its bit in a vote. */
    private static final List<String> MECHANISMS = List.of(KnemCopy.NAME, CmaCopy.NAME);

    private static final int KNEM = 0;
    private static final int CMA = 1;

    // An offer holds the token, its address, the cookie of its region, and a bit for each mechanism on offer.
    private static final int OFFER_ADDRESS = 8;
    private static final int OFFER_COOKIE = 16;
    private static final int OFFER_MECHANISMS = 24;
    private static final int OFFER_BYTES = 25;

    private final long salt;
    private final int me;
    private final String asked;

    /** The own token, and room for a copy of the next PE's. */
    private final MemorySegment tokens = Arena.ofAuto().allocate(2 * Long.BYTES, Long.BYTES);

    /** For each mechanism, why it is not used, or null. */
    private final @Nullable String[] obstacles = new String[MECHANISMS.size()];

    private @Nullable Knem knem;
    private long cookie = RemoteRegion.NO_KEY;
    private int next;

    /** Checks the parameter, and opens nothing yet. */
    CopyElection(OfferContext context) {
        salt = context.memoryToken();
        me = context.pe();
        String value = context.parameters().text(PARAMETER);
        asked = value.toLowerCase(Locale.ROOT);
        if (!asked.isEmpty() && !asked.equals(NONE) && !MECHANISMS.contains(asked)) {
            throw new ShmemException("PE " + me + ": init: " + PARAMETER.key() + " is '" + value
                    + "'. Choose knem, cma or none, or leave it empty for the first of them that works.");
        }
        for (int mechanism = 0; mechanism < obstacles.length; mechanism++) {
            if (!asked.isEmpty() && !asked.equals(MECHANISMS.get(mechanism))) {
                obstacles[mechanism] = PARAMETER.key() + " is " + asked;
            }
        }
    }

    byte[] offer() {
        return offer(KnemDriver.find(asked.equals(KnemCopy.NAME)));
    }

    byte[] offer(KnemDriver driver) {
        long token = System.nanoTime() ^ salt;
        Memory.setLong(tokens.address(), token);
        if (obstacles[KNEM] == null) {
            try {
                knem = Knem.open(driver);
                cookie = knem.createRegion(tokens.address(), Long.BYTES, Protection.READ);
            } catch (CopyUnavailableException e) {
                obstacles[KNEM] = e.getMessage();
            } catch (ErrnoException e) {
                obstacles[KNEM] = e.getMessage() + ". " + Knem.remedy(e.errno());
            }
        }
        if (obstacles[CMA] == null) {
            Yama.admitLauncher();
        }
        return ByteBuffer.allocate(OFFER_BYTES)
                .putLong(token)
                .putLong(tokens.address())
                .putLong(cookie)
                .put((byte) usable())
                .array();
    }

    /**
     * Returns nothing if this PE's offer says it all. Else a digit with a bit for each mechanism that has no obstacle
     * here, then the obstacle to one that was asked for by name.
     */
    String vote(TransportContext context, List<byte[]> offers) {
        next = HostMemory.nextOnHost(context);
        if (next == me && asked.isEmpty()) {
            Arrays.fill(obstacles, "no other PE is on this host");
            return "";
        }
        ByteBuffer offer = ByteBuffer.wrap(offers.get(next));
        long token = offer.getLong(0);
        long copy = tokens.address() + Long.BYTES;
        // A PE that has no region to offer votes against knem itself, and knows the reason.
        if (knem != null && obstacles[KNEM] == null && offer.getLong(OFFER_COOKIE) != RemoteRegion.NO_KEY) {
            Memory.setLong(copy, ~token);
            int errno = knem.read(offer.getLong(OFFER_COOKIE), 0, Memory.ALL, copy, Long.BYTES);
            judge(KNEM, errno, Memory.getLong(copy) == token, Knem.remedy(errno));
        }
        if (obstacles[CMA] == null) {
            Memory.setLong(copy, ~token);
            int errno = Cma.read(context.processId(next), offer.getLong(OFFER_ADDRESS), Memory.ALL, copy, Long.BYTES);
            judge(CMA, errno, Memory.getLong(copy) == token, Cma.remedy(errno));
        }
        String obstacle = MECHANISMS.contains(asked) ? obstacles[MECHANISMS.indexOf(asked)] : null;
        if (obstacle == null && usable() == offers.get(me)[OFFER_MECHANISMS]) {
            return "";
        }
        return usable() + (obstacle == null ? "" : obstacle);
    }

    /**
     * The winner, which the caller closes, or null.
     *
     * @param votes every PE's, or none if all are empty. It reads only those that can change the result
     * @throws ShmemException if the mechanism that was asked for by name does not work for some PE of this host
     */
    @Nullable
    KernelCopy decide(TransportContext context, List<byte[]> offers, List<String> votes) {
        long[] processIds = new long[context.size()];
        for (int pe = 0; pe < processIds.length; pe++) {
            if (context.host(pe) == context.host(me)) {
                processIds[pe] = context.processId(pe);
                count(pe, offers.get(pe)[OFFER_MECHANISMS], votes.isEmpty() || usable() == 0 ? "" : votes.get(pe));
            }
        }
        if (knem != null && obstacles[KNEM] == null) {
            knem.destroyRegion(cookie);
            return new KnemCopy(me, context.size(), knem);
        }
        abandon();
        if (obstacles[CMA] == null) {
            return new CmaCopy(me, processIds);
        } else if (MECHANISMS.contains(asked)) {
            throw new ShmemException(context.who(me) + ": init: " + PARAMETER.key() + " is "
                    + asked + ", but " + obstacles[MECHANISMS.indexOf(asked)]
                    + ". Or leave the parameter out, to use the first mechanism that works.");
        }
        return null;
    }

    /** Why the mechanisms before the winner lost, each after a semicolon. */
    String losers() {
        StringBuilder text = new StringBuilder();
        for (int mechanism = 0; mechanism < obstacles.length && obstacles[mechanism] != null; mechanism++) {
            text.append("; not ").append(MECHANISMS.get(mechanism)).append(": ").append(obstacles[mechanism]);
        }
        return text.toString();
    }

    /** Closes what {@link #offer} opened. */
    void abandon() {
        if (knem != null) {
            knem.close();
        }
    }

    private void judge(int mechanism, int errno, boolean copied, String remedy) {
        if (errno != 0 || !copied) {
            obstacles[mechanism] = "a trial copy from PE " + next + " gave "
                    + (errno != 0 ? Errno.describe(errno) : "the wrong bytes") + ". " + remedy;
        }
    }

    /** A bit for each mechanism with no obstacle so far. */
    private int usable() {
        return (obstacles[KNEM] == null ? 1 << KNEM : 0) | (obstacles[CMA] == null ? 1 << CMA : 0);
    }

    private void count(int pe, int offered, String vote) {
        int bits = vote.isEmpty() ? offered : offered & (vote.charAt(0) - '0');
        for (int mechanism = 0; mechanism < obstacles.length; mechanism++) {
            if (obstacles[mechanism] == null && (bits & (1 << mechanism)) == 0) {
                obstacles[mechanism] =
                        "PE " + pe + " does not use it" + (vote.length() > 1 ? ": " + vote.substring(1) : "");
            }
        }
    }
}

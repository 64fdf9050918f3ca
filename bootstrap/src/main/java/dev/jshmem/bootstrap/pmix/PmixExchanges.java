package dev.jshmem.bootstrap.pmix;

import dev.jshmem.bootstrap.pmi.Exchanges;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives over PMIx. Even after a fence that collects, many servers answer each Get themselves. So in all but
 * small jobs one PE gets every contribution and puts them as a table, which the others fetch in bulk.
 *
 * <pre>
 * part of a table   1 if another part follows, else 0; then for each PE that gave anything: rank, length, bytes
 * </pre>
 */
public final class PmixExchanges implements Exchanges {
    /** Up to this many PEs, a Get for each peer costs less than the second fence. */
    static final int MAX_DIRECT_SIZE = 16;

    /** A value must fit in one of the segments of PMIx's shared memory, which have 4 MiB. */
    static final int PART_BYTES = 1 << 20;

    private static final byte[] NOTHING = {};

    private final PmixStore store;
    private final int rank;
    private final int size;
    private int exchange;

    public PmixExchanges(PmixStore store, int rank, int size) {
        this.store = store;
        this.rank = rank;
        this.size = size;
    }

    @Override
    public List<byte[]> allGather(byte[] contribution) throws IOException {
        return Arrays.asList(gather(contribution, 0));
    }

    @Override
    public void barrier() throws IOException {
        store.fence(false);
    }

    /**
     * Every PE puts, since nobody can ask whether a key exists. The last PE makes the table, because a server answers a
     * Get with all of that rank's keys, and rank 0 has the table of cards.
     */
    @Override
    public @Nullable Problems shareProblem(byte[] problem) throws IOException {
        byte[][] all = gather(problem, size - 1);
        for (byte[] each : all) {
            if (each.length > 0) {
                return pe -> all[pe];
            }
        }
        return null;
    }

    private byte[][] gather(byte[] contribution, int collector) throws IOException {
        // A key is used once, or a Get could answer from an earlier exchange's cache.
        String key = "jshmem." + exchange++;
        store.put(key, contribution);
        store.fence(true);
        byte[][] all = new byte[size][];
        boolean direct = size <= MAX_DIRECT_SIZE;
        if (direct || rank == collector) {
            for (int pe = 0; pe < size; pe++) {
                all[pe] = pe == rank ? contribution.clone() : store.get(pe, key);
            }
        }
        if (direct) {
            return all;
        } else if (rank == collector) {
            putTable(key, all);
            store.fence(true);
        } else {
            store.fence(true);
            getTable(key, collector, all);
        }
        return all;
    }

    private void putTable(String key, byte[][] all) throws IOException {
        int pe = 0;
        for (int part = 0; pe < size; part++) {
            ByteArrayOutputStream entries = new ByteArrayOutputStream();
            entries.write(0);
            for (; pe < size && entries.size() < PART_BYTES; pe++) {
                if (all[pe].length > 0) {
                    entries.writeBytes(ByteBuffer.allocate(Integer.BYTES + Character.BYTES)
                            .putInt(pe)
                            .putChar((char) all[pe].length)
                            .array());
                    entries.writeBytes(all[pe]);
                }
            }
            byte[] value = entries.toByteArray();
            value[0] = (byte) (pe < size ? 1 : 0);
            store.put(key + "." + part, value);
        }
    }

    private void getTable(String key, int collector, byte[][] all) throws IOException {
        Arrays.fill(all, NOTHING);
        boolean more = true;
        for (int part = 0; more; part++) {
            ByteBuffer entries = ByteBuffer.wrap(store.get(collector, key + "." + part));
            more = entries.get() != 0;
            while (entries.hasRemaining()) {
                int pe = entries.getInt();
                all[pe] = new byte[entries.getChar()];
                entries.get(all[pe]);
            }
        }
    }
}

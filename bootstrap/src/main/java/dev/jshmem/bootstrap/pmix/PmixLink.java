package dev.jshmem.bootstrap.pmix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.pmi.LauncherLink;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;

/**
 * PMIx, as mpirun, prterun and srun --mpi=pmix serve it. The structs are filled by hand, since PMIx 4 makes them with
 * macros.
 *
 * <pre>
 * pmix_proc_t   char nspace[256]; uint32 rank
 * pmix_value_t  uint16 type; at 8 a union, in which a byte object is a pointer and a size
 * pmix_info_t   char key[512]; uint32 flags; at 520 a pmix_value_t
 * </pre>
 */
@SuppressWarnings("restricted")
public final class PmixLink implements LauncherLink, PmixStore {
    private static final int PROC_BYTES = 260;
    private static final int PROC_RANK_OFFSET = 256;
    private static final int VALUE_BYTES = 32;
    private static final int VALUE_DATA_OFFSET = 8;
    private static final int VALUE_SIZE_OFFSET = 16;
    private static final int INFO_BYTES = 552;
    private static final int INFO_VALUE_OFFSET = 520;

    private static final short BOOL = 1;
    private static final short UINT32 = 14;
    private static final short BYTE_OBJECT = 27;
    private static final int GLOBAL_SCOPE = 3;
    private static final int WILDCARD_RANK = 0xFFFFFFFE;

    /** An empty byte object does not survive every server, so each contribution goes with a byte before it. */
    private static final int PADDING_BYTES = 1;

    private final PmixLibrary pmix;
    private final MemorySegment self = Arena.global().allocate(PROC_BYTES, Integer.BYTES);
    private final int size;
    private final Exchanges exchanges;

    private PmixLink(PmixLibrary pmix) throws IOException {
        this.pmix = pmix;
        pmix.require("PMIx_Init", self.address(), 0, 0);
        MemorySegment value = get(WILDCARD_RANK, "pmix.job.size", UINT32);
        size = value.get(JAVA_INT, VALUE_DATA_OFFSET);
        release(value);
        exchanges = new PmixExchanges(this, rank(), size);
    }

    /** Loads libpmix, and connects to the server that the environment names. */
    public static PmixLink connect() throws IOException {
        PmixLibrary pmix = PmixLibrary.load();
        try {
            return new PmixLink(pmix);
        } catch (IOException e) {
            throw new IOException(
                    e.getMessage() + ". A wrapper or container must keep the PMIX_ variables, the loopback network"
                            + " and PMIX_SERVER_TMPDIR. To run as a job of one PE, unset PMIX_NAMESPACE.",
                    e);
        }
    }

    @Override
    public int rank() {
        return self.get(JAVA_INT, PROC_RANK_OFFSET);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String jobName() {
        return System.getenv().getOrDefault("PMIX_NAMESPACE", "");
    }

    @Override
    public Exchanges exchanges() {
        return exchanges;
    }

    @Override
    public void abort(int status) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment message = arena.allocateFrom("PE " + rank() + " ended the job with status " + status);
            pmix.require("PMIx_Abort", status, message.address(), 0, 0);
        }
    }

    @Override
    public boolean confirmsAbort() {
        return true;
    }

    @Override
    public void finish() throws IOException {
        pmix.require("PMIx_Finalize", 0, 0);
    }

    @Override
    public void put(String key, byte[] contribution) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(PADDING_BYTES + (long) contribution.length);
            MemorySegment.copy(contribution, 0, bytes, JAVA_BYTE, PADDING_BYTES, contribution.length);
            MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
            value.set(JAVA_SHORT, 0, BYTE_OBJECT);
            value.set(JAVA_LONG, VALUE_DATA_OFFSET, bytes.address());
            value.set(JAVA_LONG, VALUE_SIZE_OFFSET, bytes.byteSize());
            pmix.require("PMIx_Put", GLOBAL_SCOPE, arena.allocateFrom(key).address(), value.address());
            pmix.require("PMIx_Commit");
        }
    }

    @Override
    public void fence(boolean collecting) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment collect = arena.allocate(INFO_BYTES, Long.BYTES);
            collect.setString(0, "pmix.collect");
            collect.set(JAVA_SHORT, INFO_VALUE_OFFSET, BOOL);
            collect.set(JAVA_BYTE, INFO_VALUE_OFFSET + VALUE_DATA_OFFSET, (byte) 1);
            pmix.require("PMIx_Fence", 0, 0, collecting ? collect.address() : 0, collecting ? 1 : 0);
        }
    }

    @Override
    public byte[] get(int pe, String key) throws IOException {
        MemorySegment value = get(pe, key, BYTE_OBJECT);
        try {
            long length = value.get(JAVA_LONG, VALUE_SIZE_OFFSET) - PADDING_BYTES;
            if (length < 0 || length > 2 * PmixExchanges.PART_BYTES) {
                throw new ProtocolException("the launcher damaged what PE " + pe + " gave to an exchange");
            }
            return MemorySegment.ofAddress(value.get(JAVA_LONG, VALUE_DATA_OFFSET) + PADDING_BYTES)
                    .reinterpret(length)
                    .toArray(JAVA_BYTE);
        } finally {
            release(value);
        }
    }

    /** The caller releases the value. */
    private MemorySegment get(int rank, String key, short type) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment proc = arena.allocate(PROC_BYTES, Integer.BYTES).copyFrom(self);
            proc.set(JAVA_INT, PROC_RANK_OFFSET, rank);
            MemorySegment result = arena.allocate(JAVA_LONG);
            pmix.require("PMIx_Get", proc.address(), arena.allocateFrom(key).address(), 0, 0, result.address());
            long address = result.get(JAVA_LONG, 0);
            MemorySegment value = MemorySegment.ofAddress(address).reinterpret(VALUE_BYTES);
            if (address == 0 || value.get(JAVA_SHORT, 0) != type) {
                throw new ProtocolException("PMIx_Get gave no value of type " + type + " for " + key);
            }
            return value;
        }
    }

    private void release(MemorySegment value) {
        if (value.get(JAVA_SHORT, 0) == BYTE_OBJECT) {
            pmix.call("free", value.get(JAVA_LONG, VALUE_DATA_OFFSET));
        }
        pmix.call("free", value.address());
    }
}

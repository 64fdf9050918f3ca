package dev.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * One PE's handle on the job.
 *
 * {@snippet :
 * Shmem.run(shmem -> {
 *     SymmetricLongs inbox = shmem.allocateLongs(1);
 *     inbox.put(0, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
 *     shmem.barrierAll();
 *     System.out.println(inbox.getLocal(0));
 * });
 * }
 *
 * <p>Its {@linkplain SymmetricAllocator allocations} are those of the {@linkplain #world() world team}.
 */
public interface Shmem extends SymmetricAllocator, AutoCloseable {
    /** The major version of the specification ({@code SHMEM_MAJOR_VERSION}, {@code shmem_info_get_version}). */
    int MAJOR_VERSION = 1;

    /** The minor version of the specification ({@code SHMEM_MINOR_VERSION}). */
    int MINOR_VERSION = 6;

    /** The library's name ({@code SHMEM_VENDOR_STRING}, {@code shmem_info_get_name}). */
    String VENDOR_STRING = "JShmem";

    /** The bound on that name's length ({@code SHMEM_MAX_NAME_LEN}). */
    int MAX_NAME_LEN = 256;

    /** The alignment in bytes that every block has: a cache line. */
    long DEFAULT_ALIGNMENT = 64;

    /**
     * Joins the job that a launcher started, runs the program and finalizes. With no launcher the job has one PE. An
     * exception ends the whole job and is reported once.
     *
     * <p>With no launcher, calls that overlap are separate jobs, as parallel tests need. A call nests, like
     * {@link #init()}, if it comes from the program or a thread that it started, or while only an init is open.
     *
     * @throws JobFailedException if the program fails and there is no launcher to report it
     */
    static void run(Program program) {
        Runtimes.provider().run(program);
    }

    /**
     * Runs an embedded job with default parameters: see {@link #run(int, Map, Program)}.
     *
     * @throws IllegalArgumentException unless there are 1 to 4,096 PEs
     * @throws JobFailedException for the first failure or a nonzero {@code globalExit}
     */
    static void run(int pes, Program program) {
        run(pes, Map.of(), program);
    }

    /**
     * Runs an embedded job: {@code pes} threads of this JVM and no launcher, for unit tests, debuggers and jshell. It
     * never exits the JVM. The first failure, or a {@link #globalExit}, unwinds every PE at its next wait or collective.
     * So does an interrupt of the caller, which keeps its flag. The PEs' threads are then interrupted too.
     *
     * @param parameters values by their {@code --mca} names
     * @throws JobFailedException for the first failure, a nonzero {@code globalExit} or the caller's interrupt; after a
     *     grace period, even if a PE still computes
     * @throws IllegalArgumentException unless there are 1 to 4,096 PEs, and every parameter is known and valid
     */
    static void run(int pes, Map<String, String> parameters, Program program) {
        Runtimes.provider().runEmbedded(pes, parameters, program);
    }

    /**
     * Joins the job, collectively ({@code shmem_init}, {@code shmem_init_thread}). Calls nest, each needs its own
     * {@link #close()}, and a process may initialize again afterwards. Prefer {@link #run(Program)}, which also sees
     * the program's exceptions.
     *
     * @throws IllegalArgumentException if a parameter is unknown or not valid
     * @throws ShmemException if the job cannot be set up
     */
    static Shmem init() {
        return Runtimes.provider().init();
    }

    /** {@return whether some init has not been closed yet} Callable at any time ({@code shmem_query_initialized}). */
    static boolean isInitialized() {
        return Runtimes.provider().isInitialized();
    }

    /**
     * Finalizes, collectively ({@code shmem_finalize}). An inner close is a {@link #barrierAll()}. The outermost one
     * completes every context, keeps serving peers until all have come, and then frees everything. A peer that needs
     * this PE in another collective meanwhile gets {@link PeFailedException}. After the outermost, closing again does nothing.
     *
     * @throws IllegalStateException if a mailbox has messages that no finish has covered, another thread is in a
     *     collective of the world team, or as {@link Context#quiet()} does
     * @throws PeFailedException if a PE has failed, or needs this one in another collective
     * @throws ShmemException if the checker has found a fault in the program
     */
    @Override
    void close();

    /** {@return this PE's number, from 0} ({@code shmem_my_pe}) */
    int myPe();

    /** {@return the number of PEs} ({@code shmem_n_pes}) */
    int nPes();

    /**
     * {@return the team of all PEs} ({@code SHMEM_TEAM_WORLD})
     *
     * @throws IllegalStateException if the job has been finalized
     */
    Team world();

    /**
     * {@return the team of the PEs that map each other's heaps} ({@code SHMEM_TEAM_SHARED})
     *
     * @throws IllegalStateException if the job has been finalized
     */
    Team shared();

    /**
     * {@return the context of arrays that were given no other} It cannot be closed ({@code SHMEM_CTX_DEFAULT}).
     *
     * @throws IllegalStateException if the job has been finalized
     */
    Context defaultContext();

    /**
     * Makes a context on the world team. Not collective ({@code shmem_ctx_create}).
     *
     * @throws IllegalStateException if the job has been finalized
     */
    Context createContext(Context.Option... options);

    /**
     * Quiets the default context, then waits for all PEs ({@code shmem_barrier_all}).
     *
     * @throws IllegalStateException if the job has been finalized, or another thread is in a collective of the world
     *     team, or as {@link Context#quiet()} does
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void barrierAll();

    /**
     * Waits for all PEs. It makes local stores visible, but completes no puts or atomics ({@code shmem_sync_all}).
     *
     * @throws IllegalStateException if the job has been finalized, or another thread is in a collective of the world
     *     team
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    void syncAll();

    /**
     * {@link Context#fence()} on the default context ({@code shmem_fence}).
     *
     * @throws IllegalStateException if the job has been finalized
     * @throws PeFailedException if the job has failed
     */
    void fence();

    /**
     * {@link Context#quiet()} on the default context ({@code shmem_quiet}).
     *
     * @throws IllegalStateException if the job has been finalized, or the segment of a nonblocking transfer was closed
     *     before it completed
     * @throws PeFailedException if the job has failed
     */
    void quiet();

    /**
     * {@link Context#quiet(int...)} on the default context ({@code shmem_pe_quiet}).
     *
     * @throws IllegalArgumentException if there is no such PE
     * @throws IllegalStateException if the job has been finalized, or the segment of a nonblocking transfer was closed
     *     before it completed
     * @throws PeFailedException if the job has failed
     */
    void quiet(int... pes);

    /**
     * Ends every PE, and the job with this status. Not collective; it never returns ({@code shmem_global_exit}).
     *
     * @throws IllegalStateException if the job has been finalized
     */
    void globalExit(int status);

    /** {@return whether {@code pe} is a PE of this job} ({@code shmem_pe_accessible}) */
    boolean isAccessible(int pe);

    /** {@return {@link ThreadLevel#MULTIPLE}} ({@code shmem_query_thread}) */
    ThreadLevel threadLevel();

    /**
     * Pauses this PE's profile with 0, and resumes it with any other level. Without a tool it does nothing
     * ({@code shmem_pcontrol}).
     */
    void pcontrol(int level);

    /**
     * Marks a stretch of this thread's work for the profiler, until the result is closed. Phases nest. Not collective,
     * and with no tool it does nothing.
     *
     * @throws IllegalArgumentException if the name is blank, or longer than 200 characters
     * @throws IllegalStateException if the job has been finalized
     */
    Phase phase(String name);

    /**
     * {@return how often this PE has used each protocol, by name} For example {@code send.put}, {@code cma.get}. Direct
     * loads and stores are not counted, and threads that race may lose a count. An extension.
     *
     * @throws IllegalStateException if the job has been finalized
     */
    Map<String, Long> counters();

    /**
     * Makes native memory that the program already owns, such as a mapped file, reachable by other PEs without a copy.
     * It is collective, and Java's counterpart of C's static symmetric data.
     *
     * <p>Addresses, alignments and sizes may differ between PEs: the target's length bounds an access, and the target's
     * protection allows or forbids it. The memory must stay alive until {@code free()}, and is the program's again
     * afterwards. If its arena is closed earlier, this PE's own calls on it throw {@code IllegalStateException}, and a
     * peer's access may fail the job.
     *
     * @throws IllegalArgumentException on every PE if any passes a heap segment, a confined one, or a read-only one with
     *     a protection that writes
     * @throws IllegalStateException if the job has been finalized, or another thread is in a collective of the world
     *     team
     * @throws CollectiveMismatchException if the members' calls differ
     * @throws PeFailedException if a member has failed, or left without this call
     */
    SymmetricBytes expose(MemorySegment memory, Protection protection);
}

package dev.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Map;

public interface Shmem extends AutoCloseable {
    int MAJOR_VERSION = 1;
    int MINOR_VERSION = 6;
    String VENDOR_STRING = "JShmem";
    int MAX_NAME_LEN = 256;
    long DEFAULT_ALIGNMENT = 64;

    static void run(Program program) {
        throw null;
    }

    static void run(int pes, Program program) {
        throw null;
    }

    static void run(int pes, Map<String, String> parameters, Program program) {
        throw null;
    }

    static Shmem init() {
        throw null;
    }

    static boolean isInitialized() {
        throw null;
    }

    void close();

    int myPe();

    int nPes();

    Team world();

    Team shared();

    Context defaultContext();

    Context createContext(Context.Option... options);

    void barrierAll();

    void syncAll();

    void fence();

    void quiet();

    void quiet(int... pes);

    void globalExit(int status);

    boolean isAccessible(int pe);

    ThreadLevel threadLevel();

    void pcontrol(int level);

    Map<String, Long> counters();

    SymmetricBytes expose(MemorySegment memory, Protection protection);

    SymmetricLock allocateLock();

    default SymmetricBytes allocateBytes(long length) {
        throw null;
    }

    default SymmetricBytes allocateBytes(long length, AllocationHint... hints) {
        throw null;
    }

    SymmetricBytes allocateBytes(long length, long alignmentBytes, AllocationHint... hints);

    default SymmetricShorts allocateShorts(long length) {
        throw null;
    }

    default SymmetricShorts allocateShorts(long length, AllocationHint... hints) {
        throw null;
    }

    SymmetricShorts allocateShorts(long length, long alignmentBytes, AllocationHint... hints);

    default SymmetricInts allocateInts(long length) {
        throw null;
    }

    default SymmetricInts allocateInts(long length, AllocationHint... hints) {
        throw null;
    }

    SymmetricInts allocateInts(long length, long alignmentBytes, AllocationHint... hints);

    default SymmetricLongs allocateLongs(long length) {
        throw null;
    }

    default SymmetricLongs allocateLongs(long length, AllocationHint... hints) {
        throw null;
    }

    SymmetricLongs allocateLongs(long length, long alignmentBytes, AllocationHint... hints);

    default SymmetricFloats allocateFloats(long length) {
        throw null;
    }

    default SymmetricFloats allocateFloats(long length, AllocationHint... hints) {
        throw null;
    }

    SymmetricFloats allocateFloats(long length, long alignmentBytes, AllocationHint... hints);

    default SymmetricDoubles allocateDoubles(long length) {
        throw null;
    }

    default SymmetricDoubles allocateDoubles(long length, AllocationHint... hints) {
        throw null;
    }

    SymmetricDoubles allocateDoubles(long length, long alignmentBytes, AllocationHint... hints);
}

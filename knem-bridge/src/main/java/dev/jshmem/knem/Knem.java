package dev.jshmem.knem;

import static dev.jshmem.linux.KernelConstants.MADV_POPULATE_WRITE;
import static dev.jshmem.linux.KernelConstants.O_CLOEXEC;
import static dev.jshmem.linux.KernelConstants.O_RDWR;

import dev.jshmem.Protection;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Mapping;
import dev.jshmem.linux.Memory;
import dev.jshmem.linux.Syscall;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * An open knem device, for any number of threads. All copies are synchronous.
 *
 * <p>Callers check ranges, because knem shortens a copy that leaves its region and reports success. They also see to it
 * that nobody uses a region once it is destroyed, because its cookie names the next one at once.
 */
public final class Knem implements AutoCloseable {
    private static final int OLDEST_ABI = 0xd;
    private static final int NEWEST_ABI = 0xe;

    private static final long GET_INFO = 0x40104b10L;
    private static final long CREATE_REGION = 0xc0204b21L;
    private static final long DESTROY_REGION = 0x80084b22L;
    private static final long COPY_BOUNDED = 0x80384b34L;
    private static final long INLINE_COPY_BOUNDED = 0x80384b35L;

    // Offsets in the requests' structures. Those that take segments start with the array's address and its length.
    private static final int IOVEC_COUNT = 8;
    private static final int CREATE_PROTECTION = 16;
    private static final int CREATE_COOKIE = 24;
    private static final int INLINE_WRITE = 12;
    private static final int COPY_SOURCE_OFFSET = 8;
    private static final int COPY_COOKIE = 16;
    private static final int COPY_OFFSET = 24;
    private static final int COPY_LENGTH = 32;
    private static final int COPY_STATUS = 44;

    private static final int PROT_READ = 1;
    private static final int PROT_WRITE = 2;
    private static final int STATUS_SUCCESS = 1;

    private final KnemDriver driver;

    /** Negative once closed, since the number may then belong to another file. */
    private volatile int descriptor;

    private Knem(KnemDriver driver, int descriptor) {
        this.driver = driver;
        this.descriptor = descriptor;
    }

    /** Opens the device and checks its version. That does not yet prove that it can copy. */
    public static Knem open(KnemDriver driver) throws CopyUnavailableException {
        // After a fork, the parent's next store to a private page copies it, and a region keeps the old page pinned.
        // The JDK's other ways to start a child copy no pages. MADV_DONTFORK is no remedy: the child would lose the
        // parts of the malloc heap that share a page with a buffer.
        if ("fork".equalsIgnoreCase(System.getProperty("jdk.lang.Process.launchMechanism"))) {
            throw new CopyUnavailableException(
                    "this JVM starts processes by fork, which parts registered memory from its pages",
                    "Leave out -Djdk.lang.Process.launchMechanism");
        }
        int descriptor = driver.open(O_RDWR | O_CLOEXEC);
        if (descriptor < 0) {
            throw new CopyUnavailableException("opening " + KnemDriver.PATH, -descriptor, remedy(-descriptor));
        }
        // The kernel checks the advice even for an empty range. See populatePages for why it is needed.
        if (Syscall.MADVISE.call(0, 0, MADV_POPULATE_WRITE) == -Errno.EINVAL) {
            driver.close(descriptor);
            throw new CopyUnavailableException(
                    "Linux " + System.getProperty("os.version")
                            + " lacks MADV_POPULATE_WRITE, without which a knem region can show stale zeros",
                    "Use Linux 5.14 or newer, or CMA, which does not need it");
        }
        Knem knem = new Knem(driver, descriptor);
        long info = newArgument();
        int errno = knem.request(GET_INFO, info, Memory.ALL);
        int abi = Memory.getInt(info);
        if (errno == 0 && abi >= OLDEST_ABI && abi <= NEWEST_ABI) {
            return knem;
        }
        knem.close();
        throw errno != 0
                ? new CopyUnavailableException("asking knem for its version", errno, remedy(errno))
                : new CopyUnavailableException(
                        "the knem module has ABI 0x" + Integer.toHexString(abi) + ", not 0xd or 0xe",
                        "Install knem 1.1");
    }

    /** What to do about a step of setting up that failed with this errno. */
    public static String remedy(int errno) {
        return switch (errno) {
            case Errno.ENOENT -> "Install the knem module and load it with modprobe knem";
            case Errno.EACCES -> "Give this user read and write access to " + KnemDriver.PATH + " with a udev rule";
            case Errno.EPERM -> "Run all PEs as one user; in a container, pass the device in";
            default -> "Use Linux 5.14 or newer, with a knem module that supports that kernel";
        };
    }

    /**
     * Pins a range, and returns the cookie by which this user's processes get exactly that access to it.
     *
     * @throws ErrnoException if it cannot be done, as for any memory that is not mapped writable
     */
    public long createRegion(long address, long bytes, Protection protection) {
        if (protection == Protection.READ) {
            populatePages(address, bytes);
        }
        long argument = newArgument();
        setSegment(argument, address, bytes);
        Memory.setInt(
                argument + CREATE_PROTECTION,
                (protection.allows(Protection.READ) ? PROT_READ : 0)
                        | (protection.allows(Protection.WRITE) ? PROT_WRITE : 0));
        int errno = request(CREATE_REGION, argument, Memory.ALL);
        if (errno != 0) {
            throw new ErrnoException("creating a knem region", errno);
        }
        return Memory.getLong(argument + CREATE_COOKIE);
    }

    /** Returns 0 or the errno. */
    public int destroyRegion(long cookie) {
        long argument = newArgument();
        Memory.setLong(argument, cookie);
        return request(DESTROY_REGION, argument, Memory.ALL);
    }

    /**
     * Copies between two regions. Returns 0 or the errno.
     *
     * @param held the memory under the local region, which stays open meanwhile
     */
    public int copy(long fromCookie, long fromOffset, long toCookie, long toOffset, long bytes, MemorySegment held) {
        long argument = newArgument();
        Memory.setLong(argument, fromCookie);
        Memory.setLong(argument + COPY_SOURCE_OFFSET, fromOffset);
        return finishCopy(COPY_BOUNDED, argument, toCookie, toOffset, bytes, held);
    }

    /** Copies from a region to a native segment, which stays open meanwhile. Returns 0 or the errno. */
    public int read(long cookie, long regionOffset, MemorySegment to, long offset, long bytes) {
        return inlineCopy(false, cookie, regionOffset, to, offset, bytes);
    }

    /** Copies from a native segment, which stays open meanwhile, to a region. Returns 0 or the errno. */
    public int write(long cookie, long regionOffset, MemorySegment from, long offset, long bytes) {
        return inlineCopy(true, cookie, regionOffset, from, offset, bytes);
    }

    /** Ends every region. Later requests fail with {@code EBADF}. */
    @Override
    public synchronized void close() {
        int open = descriptor;
        descriptor = -1;
        if (open >= 0) {
            driver.close(open);
        }
    }

    @Override
    public String toString() {
        return driver.toString();
    }

    private int inlineCopy(
            boolean write, long cookie, long regionOffset, MemorySegment local, long offset, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, local.byteSize());
        long argument = newArgument();
        setSegment(argument, local.address() + offset, bytes);
        Memory.setInt(argument + INLINE_WRITE, write ? 1 : 0);
        return finishCopy(INLINE_COPY_BOUNDED, argument, cookie, regionOffset, bytes, local);
    }

    private int finishCopy(long number, long argument, long cookie, long offset, long bytes, MemorySegment held) {
        Memory.setLong(argument + COPY_COOKIE, cookie);
        Memory.setLong(argument + COPY_OFFSET, offset);
        Memory.setLong(argument + COPY_LENGTH, bytes);
        int errno = request(number, argument, held);
        // A fault in the middle of a copy shows only in the status.
        return errno == 0 && Memory.getInt(argument + COPY_STATUS) != STATUS_SUCCESS ? Errno.EFAULT : errno;
    }

    private int request(long number, long argument, MemorySegment held) {
        long result = driver.ioctl(descriptor, number, argument, held);
        return result < 0 ? (int) -result : 0;
    }

    /**
     * Gives every page of a range a frame of its own. A private page that was never written is the kernel's shared zero
     * page. If that were pinned for reading, peers would not see what the owner stores later.
     */
    private static void populatePages(long address, long bytes) {
        long start = address & -Mapping.PAGE_BYTES;
        long result = Syscall.MADVISE.call(start, address + bytes - start, MADV_POPULATE_WRITE);
        if (result < 0) {
            throw new ErrnoException("faulting in the pages of a knem region", (int) -result);
        }
    }

    /** Zeroed, which means no flags and a pending status. */
    private static long newArgument() {
        long argument = Scratch.current().address() + Scratch.ARGUMENT_OFFSET;
        Memory.zero(argument, Scratch.ARGUMENT_BYTES);
        return argument;
    }

    private static void setSegment(long argument, long address, long bytes) {
        long iovec = argument - Scratch.ARGUMENT_OFFSET + Scratch.IOVEC_OFFSET;
        Memory.setLong(argument, Scratch.iovec(iovec, address, bytes));
        Memory.setInt(argument + IOVEC_COUNT, 1);
    }
}

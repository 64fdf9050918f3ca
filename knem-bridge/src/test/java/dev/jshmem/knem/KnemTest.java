package dev.jshmem.knem;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.knem.model.Pages;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The driver's behaviour that the library relies on or guards against. On a real device, this also checks the model. */
@ParameterizedClass
@MethodSource("dev.jshmem.knem.model.KnemModel#andRealDevice")
class KnemTest {
    private static final int BYTES = 8192;

    private final KnemDriver driver;
    private final Knem knem;
    private final Pages pages = new Pages(BYTES);
    private final MemorySegment local = Arena.ofAuto().allocate(BYTES).fill((byte) 7);

    KnemTest(KnemDriver driver) throws CopyUnavailableException {
        this.driver = driver;
        knem = Knem.open(driver);
    }

    @AfterEach
    void close() {
        knem.close();
        pages.close();
    }

    @ParameterizedTest
    @EnumSource
    void aRegionHasExactlyItsProtection(Protection protection) {
        MemorySegment memory = pages.map();
        long cookie = knem.createRegion(memory.address(), BYTES, protection);
        long other = knem.createRegion(local.address(), BYTES, Protection.READ_WRITE);
        int writing = protection == Protection.READ ? Errno.EACCES : 0;
        int reading = protection == Protection.WRITE ? Errno.EACCES : 0;
        assertEquals(writing, knem.write(cookie, 1, local, 0, 1));
        assertEquals(writing, knem.copy(other, 0, cookie, 2, 1, local));
        byte stored = (byte) (writing == 0 ? 7 : 0);
        assertArrayEquals(
                new byte[] {0, stored, stored, 0}, memory.asSlice(0, 4).toArray(JAVA_BYTE));
        assertEquals(reading, knem.read(cookie, 0, local, 0, 1));
        assertEquals(reading, knem.copy(cookie, 0, other, 0, 1, local));
    }

    @Test
    void aCopyPastTheEndIsShortenedSilently() {
        MemorySegment memory = pages.map();
        long cookie = knem.createRegion(memory.address(), 2, Protection.WRITE);
        assertEquals(0, knem.write(cookie, 1, local, 0, 3));
        assertEquals(0, knem.write(cookie, 2, local, 0, 1));
        assertArrayEquals(new byte[] {0, 7, 0, 0}, memory.asSlice(0, 4).toArray(JAVA_BYTE));
    }

    @Test
    void aFaultIsAnErrorEvenIfOnlyTheStatusShowsIt() {
        long cookie = knem.createRegion(local.address(), BYTES, Protection.READ_WRITE);
        assertEquals(Errno.EFAULT, knem.read(cookie, 0, Memory.ALL, pages.address(), 8));
        assertEquals(Errno.EFAULT, knem.write(cookie, 0, Memory.ALL, pages.address(), 8));
        assertEquals(
                Errno.EFAULT,
                assertThrows(ErrnoException.class, () -> knem.createRegion(pages.address(), 8, Protection.WRITE))
                        .errno());
    }

    @Test
    void aCookieEndsWithItsRegionAndThenNamesTheNext() throws CopyUnavailableException {
        long cookie = knem.createRegion(pages.map().address(), BYTES, Protection.READ);
        try (Knem stranger = Knem.open(driver)) {
            assertEquals(Errno.EINVAL, stranger.destroyRegion(cookie));
        }
        assertEquals(0, knem.destroyRegion(cookie));
        assertEquals(Errno.EINVAL, knem.destroyRegion(cookie));
        assertEquals(Errno.EINVAL, knem.read(cookie, 0, local, 0, 1));
        assertEquals(cookie, knem.createRegion(local.address(), BYTES, Protection.READ));
    }

    @Test
    void closingEndsTheRegions() throws CopyUnavailableException {
        Knem owner = Knem.open(driver);
        long cookie = owner.createRegion(pages.map().address(), BYTES, Protection.READ);
        owner.close();
        owner.close();
        assertEquals(Errno.EINVAL, knem.read(cookie, 0, local, 0, 1));
        assertEquals(Errno.EBADF, owner.destroyRegion(cookie));
    }

    @Test
    void aRegionKeepsItsOldPages() {
        long cookie = knem.createRegion(pages.map().fill((byte) 1).address(), BYTES, Protection.READ);
        pages.map().fill((byte) 2);
        assertEquals(0, knem.read(cookie, 0, local, 0, 1));
        assertEquals(1, local.get(JAVA_BYTE, 0));
    }

    @Test
    void aReadOnlyRegionOverUntouchedPagesShowsLaterStores() {
        MemorySegment memory = pages.map().asSlice(100);
        long cookie = knem.createRegion(memory.address(), memory.byteSize(), Protection.READ);
        memory.fill((byte) 3);
        assertEquals(0, knem.read(cookie, 0, local, 100, memory.byteSize()));
        assertEquals(-1, memory.mismatch(local.asSlice(100)));
    }

    @Test
    void regionsSurviveAChildProcess() throws Exception {
        MemorySegment memory = pages.map();
        long cookie = knem.createRegion(memory.address(), BYTES, Protection.READ);
        assertEquals(0, new ProcessBuilder("true").start().waitFor());
        memory.fill((byte) 4);
        assertEquals(0, knem.read(cookie, 0, local, 0, BYTES));
        assertEquals(-1, memory.mismatch(local));
    }

    @Test
    void aJvmThatForksIsRefused() {
        String property = "jdk.lang.Process.launchMechanism";
        System.setProperty(property, "FORK");
        try {
            String message = assertThrows(CopyUnavailableException.class, () -> Knem.open(driver))
                    .getMessage();
            assertTrue(message.contains(property), message);
        } finally {
            System.clearProperty(property);
        }
    }
}

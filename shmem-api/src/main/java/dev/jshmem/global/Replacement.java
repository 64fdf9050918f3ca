package dev.jshmem.global;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One member's handle on a temporary file that takes a file's place in one step, or is deleted. One member creates and
 * commits it, and all join it.
 *
 * <p>It lies beside the target, as {@code .jshmem-NAME-TOKEN.tmp}, where NAME is a hash of the target's name. So a member
 * that has another path, or another file system, does not find it. Its creator holds a lock on it, which tells a save in
 * progress from what a killed one has left.
 */
final class Replacement implements AutoCloseable {
    /** As in Linux. */
    private static final int MAX_LINKS = 40;

    /**
     * The names of the temporary files that this JVM has created and not closed. No other save here may open one, since a
     * process loses its POSIX lock on a file when it closes any descriptor of it.
     */
    private static final Set<String> IN_PROGRESS = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final long token;
    private @Nullable OpenFile file;
    private @Nullable Path temporary;

    /** Set if this member has created the temporary file, and has not renamed it. */
    private @Nullable Path target;

    private @Nullable PosixFileAttributes former;

    /** All members pass the same token, and each save another. */
    Replacement(Path path, long token) {
        this.path = path;
        this.token = token;
    }

    OpenFile create() throws IOException {
        Path resolved = followLinks(path);
        former = replaceable(resolved);
        deleteLeftovers(resolved);
        temporary = temporaryFor(resolved);
        IN_PROGRESS.add(nameOf(temporary));
        // The former file may be private, so its successor is until it has the same permissions.
        file = former == null
                ? new OpenFile(temporary, Set.of(CREATE_NEW, WRITE))
                : new OpenFile(
                        temporary,
                        Set.of(CREATE_NEW, WRITE),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        target = resolved;
        file.tryLock(); // where there are no locks, no other save takes it for a leftover either
        return file;
    }

    /** After the creator's {@link #create()}. */
    OpenFile join() throws IOException {
        if (file != null) {
            return file;
        }
        try {
            file = new OpenFile(temporaryFor(followLinks(path)), Set.of(WRITE, NOFOLLOW_LINKS));
            return file;
        } catch (NoSuchFileException e) {
            throw new IOException(
                    "it is not the file that the first member saves. Pass the same path on every member, on a"
                            + " file system that they share",
                    e);
        }
    }

    /** On the creator, once all members have forced their writes. If it throws, the former file is in place. */
    void commit() throws IOException {
        if (temporary == null || target == null) {
            throw new IllegalStateException("only the creator commits");
        }
        if (former != null) {
            inherit(temporary, former);
        }
        Path directory = directoryOf(target);
        Files.move(temporary, target, ATOMIC_MOVE);
        target = null;
        try (OpenFile entries = new OpenFile(directory, Set.of(READ))) {
            entries.force();
        } catch (IOException _) {
            // Not every directory can be read or forced. A crash then leaves the former file or the new one, each
            // whole.
        }
    }

    /** It throws nothing, since the members have agreed on the outcome by now. */
    @Override
    public void close() {
        try (OpenFile _ = file) {
            if (temporary != null && target != null) {
                Files.deleteIfExists(temporary);
            }
        } catch (IOException _) {
            // Forcing has reported any fault of the data, and the next save deletes what is left.
        } finally {
            if (temporary != null) {
                IN_PROGRESS.remove(nameOf(temporary));
            }
        }
    }

    private Path temporaryFor(Path resolved) {
        return resolved.resolveSibling(prefixFor(resolved) + HexFormat.of().toHexDigits(token) + ".tmp");
    }

    /** With a hash, since the name itself may be as long as a name can be. */
    private static String prefixFor(Path resolved) {
        return ".jshmem-" + HexFormat.of().toHexDigits(Fingerprints.of(nameOf(resolved))) + "-";
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }

    private static Path directoryOf(Path resolved) {
        return resolved.resolveSibling(".");
    }

    /** Unlike {@code toRealPath}, it also follows a link to a file that does not exist yet. */
    private static Path followLinks(Path path) throws IOException {
        Path resolved = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(resolved); links++) {
            if (links == MAX_LINKS) {
                throw new IOException("its symbolic links form a loop. Remove one");
            }
            resolved = resolved.resolveSibling(Files.readSymbolicLink(resolved));
        }
        return resolved;
    }

    /** A rename would also replace a device, or a file that is protected against writing. */
    private static @Nullable PosixFileAttributes replaceable(Path resolved) throws IOException {
        PosixFileAttributes attributes;
        try {
            attributes = Files.readAttributes(resolved, PosixFileAttributes.class);
        } catch (NoSuchFileException _) {
            return null;
        }
        FileSteps.checkRegular(attributes);
        if (!Files.isWritable(resolved)) {
            throw new AccessDeniedException(resolved.toString());
        }
        return attributes;
    }

    private static void inherit(Path temporary, PosixFileAttributes former) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        try {
            view.setGroup(former.group());
            view.setOwner(former.owner());
        } catch (FileSystemException _) {
            // Only root may give a file away, and a user only to a group of their own.
        }
        // A file system with fixed permissions may refuse the call.
        if (!view.readAttributes().permissions().equals(former.permissions())) {
            view.setPermissions(former.permissions());
        }
    }

    private static void deleteLeftovers(Path resolved) {
        try (DirectoryStream<Path> all =
                Files.newDirectoryStream(directoryOf(resolved), prefixFor(resolved) + "*.tmp")) {
            all.forEach(Replacement::deleteIfAbandoned);
        } catch (IOException | DirectoryIteratorException _) {
            // A directory that cannot be listed may still be written.
        }
    }

    private static void deleteIfAbandoned(Path leftover) {
        if (IN_PROGRESS.contains(nameOf(leftover))) {
            return;
        }
        if (!Files.isRegularFile(leftover, NOFOLLOW_LINKS)) {
            return; // opening a pipe would wait for its reader
        }
        try (OpenFile opened = new OpenFile(leftover, Set.of(WRITE, NOFOLLOW_LINKS))) {
            // An empty one may be so new that its creator has yet to lock it.
            if (opened.size() > 0 && opened.tryLock()) {
                Files.delete(leftover);
            }
        } catch (IOException _) {
            // It is another user's, or another save was quicker.
        }
    }
}

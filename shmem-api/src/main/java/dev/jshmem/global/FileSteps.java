package dev.jshmem.global;

import dev.jshmem.ShmemException;
import dev.jshmem.global.Member.Fault;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a save or a load on all members, so that a failure on one is an {@link IOException} on all. */
final class FileSteps {
    /** One member's work. It calls no collective. */
    @FunctionalInterface
    interface Step<R> {
        R run() throws IOException;
    }

    private final Member member;
    private final String operation;
    private final @Nullable Path file;

    private FileSteps(Member member, String operation, @Nullable Path file) {
        this.member = member;
        this.operation = operation;
        this.file = file;
    }

    /** Collective. It throws on all members if one has no path. */
    static FileSteps begin(Member member, String operation, @Nullable Path file) throws IOException {
        FileSteps steps = new FileSteps(member, operation, file);
        steps.onAll(() -> {
            if (file == null) {
                throw new IOException("that is no path. Pass the file's path on every member");
            }
            return file;
        });
        return steps;
    }

    /** Collective. It returns once every member has done its step. */
    <R> R onAll(Step<R> step) throws IOException {
        R result;
        try {
            result = step.run();
        } catch (ShmemException jobFailed) {
            throw jobFailed;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            Fault first = member.firstFault(file + ": " + describe(e)).orElseThrow();
            throw new IOException(word(first), e);
        }
        Optional<Fault> fault = member.firstFault(null);
        if (fault.isPresent()) {
            throw new IOException(word(fault.get()));
        }
        return result;
    }

    static void checkRegular(BasicFileAttributes attributes) throws IOException {
        if (!attributes.isRegularFile()) {
            throw new IOException("it is " + (attributes.isDirectory() ? "a directory" : "a device, a pipe or a socket")
                    + ". Name a regular file");
        }
    }

    private String word(Fault fault) {
        String where = fault.pe() == member.worldPe ? "" : " That was on PE " + fault.pe() + ".";
        String own = fault.text().startsWith(file + ": ") ? "" : " This PE passed " + file + ".";
        return member.message(operation, fault.text() + "." + where + own);
    }

    /** The message of a {@link FileSystemException} begins with a path, which may be the temporary file's. */
    private static String describe(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or directory. Check the path";
            case AccessDeniedException _ -> "permission denied. Check the rights to the file and its directory";
            case FileSystemException e
            when e.getReason() != null -> e.getReason() + ". Check each name and link in the path, and its file system";
            case UnsupportedOperationException _ ->
                "its kind of file system is not supported. Use a file of the operating system, outside any archive";
            case IOException e when e.getMessage() != null -> e.getMessage();
            default -> failure.toString();
        };
    }
}

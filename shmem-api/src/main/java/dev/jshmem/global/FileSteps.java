package dev.jshmem.global;

import dev.jshmem.ShmemException;
import dev.jshmem.global.Member.Fault;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/** Runs the steps of a save or a load on all members, so that a failure on one is an {@link IOException} on all. */
final class FileSteps {
    /** One member's work. It calls no collective. */
    @FunctionalInterface
    interface Step<R> {
        R run() throws IOException;
    }

    private final Member member;
    private final String operation;
    private final Path file;

    FileSteps(Member member, String operation, Path file) {
        this.member = member;
        this.operation = operation;
        this.file = file;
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

    /** The messages of the first two are only a path. */
    private static String describe(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or directory. Check the path";
            case AccessDeniedException _ -> "permission denied. Check the rights to the file and its directory";
            case IOException e when e.getMessage() != null -> e.getMessage();
            default -> failure.toString();
        };
    }
}

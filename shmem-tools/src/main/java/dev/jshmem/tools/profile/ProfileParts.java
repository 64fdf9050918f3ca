package dev.jshmem.tools.profile;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.jshmem.tools.profile.data.PeProfile;
import dev.jshmem.tools.profile.data.ProfileReader;
import dev.jshmem.tools.profile.data.ProfileWriter;
import dev.jshmem.tools.profile.data.ProfiledJob;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The directory in which the PEs of a job save what they have recorded so far. It is made by the first that saves, and
 * goes when the profile has been written.
 *
 * <pre>
 * 3.stale   saved by PE 3 while it ran
 * 3.ended   saved by it as the job ended
 * 3.new     being written
 * writer    made by the one PE that writes the profile
 * </pre>
 */
final class ProfileParts {
    /** @param reason why the job ended, if this PE knows. Otherwise empty */
    record Part(ProfiledJob job, int pe, String reason, PeProfile profile) {}

    private static final String FORMAT = "jshmem-profile-part";
    private static final int VERSION = 2;

    private static final String STALE = ".stale";
    private static final String ENDED = ".ended";
    private static final String NEW = ".new";
    private static final String WRITER = "writer";

    private final Path directory;

    ProfileParts(Path directory) {
        this.directory = directory;
    }

    void save(Part part) throws IOException {
        ProfileWriter out = new ProfileWriter().text(FORMAT).number(VERSION);
        part.job.write(out).number(part.pe).text(part.reason);
        byte[] bytes = part.profile.write(out).toBytes();
        try {
            Files.createDirectory(directory); // not its parents, which a host without them should not get
        } catch (FileAlreadyExistsException e) {
            // Another PE was first.
        }
        Path draft = Files.write(directory.resolve(part.pe + NEW), bytes);
        Files.move(
                draft,
                directory.resolve(part.pe + (part.profile.state() == PeProfile.State.STALE ? STALE : ENDED)),
                ATOMIC_MOVE);
    }

    /** How many PEs have saved at the job's end. */
    int ended() throws IOException {
        return files("*" + ENDED).size();
    }

    /** Every part that can be read, the stale ones first. {@code problems} gets a line for each that cannot. */
    List<Part> readAll(List<String> problems) throws IOException {
        List<Path> files = files("*" + STALE);
        files.addAll(files("*" + ENDED));
        List<Part> parts = new ArrayList<>();
        for (Path file : files) {
            try {
                parts.add(read(new ProfileReader(Files.readAllBytes(file))));
            } catch (IOException | RuntimeException e) {
                problems.add(file + " cannot be read: " + e);
            }
        }
        return parts;
    }

    /** Returns true to one caller only. */
    boolean claim() throws IOException {
        try {
            Files.createFile(directory.resolve(WRITER));
            return true;
        } catch (FileAlreadyExistsException | NoSuchFileException e) {
            return false;
        }
    }

    boolean isClaimed() {
        return Files.exists(directory.resolve(WRITER));
    }

    /** Removes one PE's files, and the directory if they were its last. */
    void remove(int pe) {
        for (String ending : List.of(STALE, ENDED, NEW)) {
            delete(directory.resolve(pe + ending));
        }
        delete(directory);
    }

    /** Removes the directory. The claim goes first, so that whoever finds it knows that no part is gone yet. */
    void removeAll() throws IOException {
        delete(directory.resolve(WRITER));
        files("[0-9]*{" + STALE + "," + ENDED + "," + NEW + "}").forEach(ProfileParts::delete);
        delete(directory);
    }

    private static Part read(ProfileReader in) throws IOException {
        if (!in.text().equals(FORMAT) || in.number() != VERSION) {
            throw new IOException(
                    "it is no part of a profile of version " + VERSION + ". Use the release that wrote it");
        }
        return new Part(ProfiledJob.read(in), in.smallNumber(), in.text(), PeProfile.read(in));
    }

    private List<Path> files(String glob) throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> found = Files.newDirectoryStream(directory, glob)) {
            found.forEach(files::add);
        } catch (NoSuchFileException e) {
            // Nobody has saved yet, or the profile has been written.
        }
        return files;
    }

    private static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // Other PEs still have files in the directory, and the last of them removes it.
        }
    }
}

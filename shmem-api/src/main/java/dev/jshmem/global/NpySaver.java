package dev.jshmem.global;

import dev.jshmem.SymmetricArray;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a global array to a .npy file. Each member writes one range of indices, and so one range of the file. */
final class NpySaver {
    private static final int WRITE_BYTES = 64 << 20;
    private static final int FETCH_BYTES = 2 << 20;

    private NpySaver() {}

    /** Collective. */
    static <A extends SymmetricArray<A>, J> void save(SpreadArray<A, J> array, Path path) throws IOException {
        Member member = array.member;
        boolean first = member.number == 0;
        array.enter("save");
        member.team.barrier();
        FileSteps steps = FileSteps.begin(member, "save", path);
        ByteBuffer header = NpyHeader.encode(array.calls.layout(), array.distribution.length);
        int headerBytes = header.remaining();
        long token = member.team.broadcastLong(ThreadLocalRandom.current().nextLong(), 0);
        try (Replacement replacement = new Replacement(path, token)) {
            steps.onAll(() -> {
                if (first) {
                    replacement.create().write(header, 0);
                }
                return replacement;
            });
            OpenFile file = steps.onAll(replacement::join);
            steps.onAll(() -> {
                writeShare(array, file, headerBytes);
                file.force();
                return file;
            });
            steps.onAll(() -> {
                if (first) {
                    replacement.commit();
                }
                return replacement;
            });
        } catch (IOException onEveryMember) {
            member.team.sync(); // so that no member goes on before the temporary file and its disk space are gone
            throw onEveryMember;
        }
    }

    private static <A extends SymmetricArray<A>, J> void writeShare(
            SpreadArray<A, J> array, OpenFile file, int headerBytes) throws IOException {
        Distribution shares = array.distribution.contiguousShares();
        long start = shares.start(array.member.number);
        long position = headerBytes + start * array.calls.width();
        if (array.distribution instanceof ContiguousDistribution) {
            MemorySegment part = array.local.segment();
            for (long done = 0; done < part.byteSize(); done += WRITE_BYTES) {
                long bytes = Math.min(WRITE_BYTES, part.byteSize() - done);
                file.write(part.asSlice(done, bytes).asByteBuffer(), position + done);
            }
        } else {
            writeFetched(array, start, shares.length(array.member.number), file, position);
        }
    }

    /** Writing a cyclic part in place would take a system call for each block. */
    private static <A extends SymmetricArray<A>, J> void writeFetched(
            SpreadArray<A, J> array, long start, long count, OpenFile file, long position) throws IOException {
        int width = array.calls.width();
        int pieceLength = (int) Math.min(count, FETCH_BYTES / width);
        J piece = array.calls.newArray(pieceLength);
        RangeTransfers<A, J> ranges = new RangeTransfers<>(array);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment bytes = arena.allocate(array.calls.layout(), pieceLength);
            for (long done = 0; done < count; done += pieceLength) {
                int length = (int) Math.min(pieceLength, count - done);
                ranges.getInto(start + done, piece, 0, length);
                bytes.copyFrom(array.calls.segmentOf(piece));
                file.write(bytes.asByteBuffer().limit(length * width), position + done * width);
            }
        }
    }
}

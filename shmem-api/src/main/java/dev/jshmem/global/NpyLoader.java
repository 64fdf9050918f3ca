package dev.jshmem.global;

import dev.jshmem.SymmetricArray;
import java.io.IOException;
import java.nio.file.Path;

/** Makes a global array from a .npy file. Each member reads its own part, straight into place. */
final class NpyLoader {
    private NpyLoader() {}

    /** Collective. */
    static <A extends SymmetricArray<A>, J> SpreadArray<A, J> load(TypedCalls<A, J> calls, Member member, Path path)
            throws IOException {
        String type = calls.layout().carrier() + "s";
        member.checkAgreement("load", Fingerprints.of(type), type, "Make the same call on every member.");
        FileSteps steps = FileSteps.begin(member, "load", path);
        try (NpySource source = new NpySource(path, calls.layout())) {
            NpyHeader header = steps.onAll(source::open);
            if (!member.agreesOn(source.fingerprint())) {
                throw new IOException(member.message(
                        "load",
                        path + ": the members have opened different files. Pass the same path on every member, on a"
                                + " file system that they share, and let no other job replace it meanwhile."));
            }
            Distribution blocks = Distribution.block(header.length(), member.team.nPes());
            SpreadArray<A, J> array = SpreadArray.allocate("load", calls, member, blocks);
            try {
                steps.onAll(() -> {
                    source.read(header, blocks.start(member.number), array.local.segment());
                    return array;
                });
            } catch (IOException onEveryMember) {
                array.storage.free();
                throw onEveryMember;
            }
            member.team.barrier();
            return array;
        }
    }
}

package dev.jshmem.tools.profile.data;

import java.nio.file.Path;

/**
 * What PE 0 tells all PEs at the start, so that any of them can write the profile.
 *
 * @param id tells this run from others that write to the same place
 * @param embedded whether the PEs are threads of one JVM
 * @param stem the path of the files, without their endings
 * @param parts the directory in which the PEs of a running job save what they have
 */
public record ProfiledJob(String id, String program, int pes, boolean embedded, Path stem, Path parts) {
    public static ProfiledJob read(ProfileReader in) {
        return new ProfiledJob(
                in.text(), in.text(), in.smallNumber(), in.number() != 0, Path.of(in.text()), Path.of(in.text()));
    }

    public ProfileWriter write(ProfileWriter out) {
        out.text(id).text(program).number(pes).number(embedded ? 1 : 0);
        return out.text(stem.toString()).text(parts.toString());
    }
}

package dev.jshmem.suite.harness;

import dev.jshmem.Team;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalBytes;
import dev.jshmem.global.GlobalDoubles;
import dev.jshmem.global.GlobalFloats;
import dev.jshmem.global.GlobalInts;
import dev.jshmem.global.GlobalLongs;
import dev.jshmem.global.GlobalShorts;
import java.io.IOException;
import java.nio.file.Path;

/** The static methods of the global array for an element type. Its other methods are called through {@link Api}. */
public record GlobalType(Type type) {
    public Object allocate(Team team, Distribution distribution) {
        return switch (type) {
            case BYTES -> GlobalBytes.allocate(team, distribution);
            case SHORTS -> GlobalShorts.allocate(team, distribution);
            case INTS -> GlobalInts.allocate(team, distribution);
            case LONGS -> GlobalLongs.allocate(team, distribution);
            case FLOATS -> GlobalFloats.allocate(team, distribution);
            case DOUBLES -> GlobalDoubles.allocate(team, distribution);
        };
    }

    public Object load(Team team, Path file) throws IOException {
        return switch (type) {
            case BYTES -> GlobalBytes.load(team, file);
            case SHORTS -> GlobalShorts.load(team, file);
            case INTS -> GlobalInts.load(team, file);
            case LONGS -> GlobalLongs.load(team, file);
            case FLOATS -> GlobalFloats.load(team, file);
            case DOUBLES -> GlobalDoubles.load(team, file);
        };
    }
}

package dev.jshmem.buildtools;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecializerTest {
    @Test
    void changesElementsButNotIndicesOrSignals() {
        assertEquals(
                "int f(long index, SymmetricInts a, dev.jshmem.SymmetricLongs signal) { INT; Bits.toInt(Long.MAX_VALUE); }\n",
                Specializer.specialize(
                        "@Element long f(long index, SymmetricLongs a, SymmetricLongs signal) { LONG; Bits.toLong(Long.MAX_VALUE); }",
                        "Int"));
    }

    @Test
    void siblingsFollowTheirSource(@TempDir Path sources, @TempDir Path output) throws IOException {
        String[] arguments = {sources.toString(), output.toString()};
        Path original = Files.writeString(sources.resolve("OldLongs.java"), "class OldLongs {}");
        Specializer.main(arguments);
        Files.move(original, sources.resolve("NewLongs.java"));
        Specializer.main(arguments);
        assertEquals(List.of(output.resolve("NewInts.java")), FileTrees.endingIn(output, "Ints.java"));
    }

    @Test
    void keepsSectionsForTheNamedTypesOnly() {
        String source = "a\n  // Only for: Ints Longs\nb\n  // End of only.\nc\n";
        assertEquals("a\nb\nc\n", Specializer.specialize(source, "Int"));
        assertEquals("a\nc\n", Specializer.specialize(source, "Float"));
    }
}

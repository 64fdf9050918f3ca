package dev.jshmem.tools.check.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.tools.check.watch.TaskHook;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's own classes stand in for a large program, with every construct that its compiler emits. */
class RewritingTest {
    private static final Path BASE = Path.of(URI.create("jrt:/java.base"));
    private final ClassFacts facts = new ClassFacts(ClassLoader.getSystemClassLoader());

    private static byte[] fileOf(String name) throws IOException {
        return Files.readAllBytes(BASE.resolve(name + ".class"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"java/util/concurrent", "java/io"})
    void aRewrittenClassVerifies(String directory) throws IOException {
        int grown = 0;
        try (Stream<Path> files = Files.list(BASE.resolve(directory))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] old = Files.readAllBytes(file);
                byte[] rewritten = new ClassRewriter(Rewriting.FILES.parse(old), facts, Coverage.ALL).rewrite();
                assertEquals(List.of(), ClassFile.of().verify(rewritten), file.toString());
                grown += rewritten.length > old.length ? 1 : 0;
            }
        }
        assertTrue(grown > 50, grown + " classes got hooks");
    }

    @Test
    void everyRuleHasItsPlaceInThisJdk() throws IOException {
        for (String name : JdkRule.classes()) {
            byte[] rewritten = JdkTransformer.rewrite(fileOf(name), JdkRule.of(name), false);
            assertEquals(List.of(), ClassFile.of().verify(rewritten), name);
        }
    }

    @Test
    void aRuleWithNoPlaceIsNoticed() {
        List<JdkRule> rules = List.of(new JdkRule(TaskHook.START, JdkRule.Position.ENTRY, "begin", 0));
        assertThrows(
                IllegalArgumentException.class, () -> JdkTransformer.rewrite(fileOf("java/lang/Thread"), rules, false));
    }
}

package dev.jshmem.runtime.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The types that have no codec, and what the refusal says. */
@SuppressWarnings({"rawtypes", "ArrayRecordComponent"})
class FormatsTest {
    private record Raw(int id, List items) {}

    private record Wild(Map<String, ? extends Integer> counts) {}

    private record Box<T>(T content) {}

    record BoxOfText(Box<String> box) {}

    private record Boxes<T>(T[] contents) {}

    private record Anything(Object[] things) {}

    private record Tags(List<Set<String>> tags) {}

    private record Concrete(ArrayList<String> names) {}

    private record AnyEnum(Enum<?> constant) {}

    private record Outer(String fine, List<Raw> inner) {}

    @TempDir
    Path directory;

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(Raw.class, "'items' of " + Raw.class.getName() + ", java.util.List is raw"),
                arguments(Outer.class, "Codec.of(Outer.class): in the component 'items' of " + Raw.class.getName()),
                arguments(
                        Wild.class,
                        "'counts' of " + Wild.class.getName() + ", ? extends java.lang.Integer is a wildcard"),
                arguments(Box.class, "'content' of " + Box.class.getName() + ", T is a type variable"),
                arguments(BoxOfText.class, "generic records are refused"),
                arguments(Boxes.class, "'contents'"),
                arguments(Anything.class, "'things' of " + Anything.class.getName() + ", java.lang.Object is not"),
                arguments(Tags.class, "'tags' of " + Tags.class.getName() + ", java.util.Set is not supported"),
                arguments(Concrete.class, "'names'"),
                arguments(AnyEnum.class, "'constant'"),
                arguments(List.class, "call list()"),
                arguments(int.class, "Pass Integer.class"),
                arguments(void.class, "void is not supported"),
                arguments(Record.class, "java.lang.Record is not supported"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aRefusalNamesTheComponent(Class<?> type, String words) {
        assertRefused(type, words);
    }

    @Test
    void aNamedModuleMustOpenARecordThatItDoesNotExport() throws IOException, ReflectiveOperationException {
        ModuleLayer.Controller layer = compile("record Hidden(int x) {}");
        Class<?> hidden = layer.layer().findLoader("app").loadClass("app.inner.Hidden");
        assertRefused(hidden, "module app hides the record app.inner.Hidden. Add 'opens app.inner");
        layer.addOpens(hidden.getModule(), "app.inner", RuntimeCodec.class.getModule());
        assertCopies(hidden);
    }

    @Test
    void aRecordMayHaveAlmostAsManyComponentsAsJavaAllows() throws IOException, ReflectiveOperationException {
        ModuleLayer.Controller layer = compile(recordOfInts("Widest", 253) + recordOfInts("TooWide", 254));
        Class<?> widest = layer.layer().findLoader("app").loadClass("app.inner.Widest");
        layer.addOpens(widest.getModule(), "app.inner", RuntimeCodec.class.getModule());
        assertCopies(widest);
        assertRefused(widest.getClassLoader().loadClass("app.inner.TooWide"), "the limit is 253");
    }

    private static void assertRefused(Class<?> type, String words) {
        String message = assertThrows(IllegalArgumentException.class, () -> RuntimeCodec.of(type))
                .getMessage();
        assertTrue(message.contains(words), message);
    }

    private static <V> void assertCopies(Class<V> ofInts) throws ReflectiveOperationException {
        Constructor<?> constructor = ofInts.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        byte[] bytes = Coding.encode(
                RuntimeCodec.of(ofInts),
                ofInts.cast(constructor.newInstance(IntStream.range(0, constructor.getParameterCount())
                        .boxed()
                        .toArray())));
        V copy = RuntimeCodec.of(ofInts).decode(Coding.decoder(bytes));
        assertTrue(copy.toString().endsWith("=" + (constructor.getParameterCount() - 1) + "]"), copy.toString());
    }

    private static String recordOfInts(String name, int components) {
        return IntStream.range(0, components)
                .mapToObj(i -> "int c" + i)
                .collect(Collectors.joining(", ", "record " + name + "(", ") {}"));
    }

    /** Loads a module that exports nothing. */
    private ModuleLayer.Controller compile(String records) throws IOException {
        Path module = Files.writeString(directory.resolve("module-info.java"), "module app {}");
        Path source = Files.writeString(directory.resolve("Records.java"), "package app.inner; " + records);
        Path classes = directory.resolve("classes");
        assertEquals(
                0,
                ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-d", classes.toString(), module.toString(), source.toString()));
        Configuration resolved =
                ModuleLayer.boot().configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("app"));
        return ModuleLayer.defineModulesWithOneLoader(resolved, List.of(ModuleLayer.boot()), null);
    }
}

package dev.jshmem.suite;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * No module imports one above it or a sibling transport. The API imports nothing, and anyone may import it. Packages
 * form no cycle, each says what it is for, and a class's simple name is enough to find it.
 */
class ModuleOrderTest {
    private static final String[] API = {"dev.jshmem", "dev.jshmem.spi"};

    /** From the top down. The packages of one row do not know each other. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("oshrun.."),
            List.of("tools.."),
            List.of("runtime.."),
            List.of("spml.."),
            List.of("btl.shm..", "btl.tcp..", "btl.verbs..", "btl.ofi.."),
            List.of("btl.packet..", "btl.rdma.."),
            List.of("btl.nic.."),
            List.of("btl"),
            List.of("knem.."),
            List.of("bootstrap.."),
            List.of("mca.."),
            List.of("linux.."));

    private static JavaClasses product;
    private static List<Path> sources;

    /** From the checkout, so that a new module is covered without being a dependency of this one. */
    @BeforeAll
    static void importModules() throws IOException {
        List<Path> modules;
        try (Stream<Path> entries = Files.list(Launcher.CHECKOUT)) {
            modules = entries.filter(module -> Files.exists(module.resolve("src/main/java/module-info.java")))
                    .toList();
        }
        product = new ClassFileImporter()
                .importPaths(modules.stream()
                        .map(module -> module.resolve("target/classes"))
                        .filter(Files::isDirectory)
                        .toList());
        sources = new ArrayList<>();
        for (Path module : modules) {
            try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
                files.filter(file -> file.getFileName().toString().matches("\\w+\\.java"))
                        .forEach(sources::add);
            }
        }
        assertTrue(sources.stream().anyMatch(file -> file.endsWith("Shmem.java")));
        assertTrue(product.containPackage("dev.jshmem.runtime") && product.containPackage("dev.jshmem.linux"));
    }

    @Test
    void importsPointDown() {
        for (int row = 0; row < LAYERS.size(); row++) {
            for (String layer : LAYERS.get(row)) {
                noClasses()
                        .that()
                        .resideInAPackage("dev.jshmem." + layer)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(LAYERS.subList(0, row + 1).stream()
                                .flatMap(List::stream)
                                .filter(other -> !other.equals(layer))
                                .map(other -> "dev.jshmem." + other)
                                .toArray(String[]::new))
                        .allowEmptyShould(true)
                        .check(product);
            }
        }
    }

    /** The one exception is released: {@code Shmem} loads a {@code ShmemProvider}, which returns a {@code Shmem}. */
    @Test
    void packagesFormNoCycle() {
        slices().matching("(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(resideInAPackage("dev.jshmem"), resideInAPackage("dev.jshmem.spi"))
                .check(product);
    }

    @Test
    void everyPackageHasItsComment() {
        List<Path> without = sources.stream()
                .map(Path::getParent)
                .distinct()
                .filter(directory -> !Files.exists(directory.resolve("package-info.java")))
                .toList();
        assertEquals(List.of(), without, "packages without a package-info.java");
    }

    @Test
    void noTwoClassesShareAName() {
        List<List<Path>> namesakes =
                sources.stream().collect(Collectors.groupingBy(Path::getFileName)).values().stream()
                        .filter(files -> files.size() > 1)
                        .toList();
        assertEquals(List.of(), namesakes, "classes with one name");
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(API)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(API[0], API[1], "java..", "org.jspecify..", "")
                .check(product);
    }

    /** Its static initializer takes a tenth of a second on JDK 25. */
    @Test
    void nothingSlowsTheStartWithBigDecimal() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.jshmem.benchmarks..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(BigDecimal.class)
                .check(product);
    }
}

package dev.odradek.server;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.OffsetMessages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** Holds the package graph to the tables in docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "dev.odradek.server";
    private static final JavaClasses SERVER = moduleOf(Broker.class);
    private static final JavaClasses CLIENTS = moduleOf(OffsetMessages.class);

    @Test
    void theBrokersPackagesUseOnlyThoseBelowThem() throws IOException {
        List<String> order = new ArrayList<>(List.of(ROOT));
        order.addAll(tableUnder("### The broker", ROOT));

        assertThat(packagesOf(SERVER)).containsExactlyInAnyOrderElementsOf(order);
        assertThat(upwardUses(SERVER, order)).isEmpty();
    }

    @Test
    void theClientLibrarysPackagesUseOnlyThoseBelowThem() throws IOException {
        List<String> order = tableUnder("### The client library", "dev.odradek");

        assertThat(packagesOf(CLIENTS)).containsAll(order).allMatch(name -> rowOf(name, order) >= 0);
        assertThat(upwardUses(CLIENTS, order)).containsExactly("OffsetMessages uses OffsetAndMetadata");
    }

    @Test
    void theClientLibraryHasOnlyTheDocumentedCycles() {
        slices().matching("dev.odradek.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(OffsetMessages.class, OffsetAndMetadata.class)
                .ignoreDependency(resideInAPackage("..common"), resideInAPackage("..common.errors"))
                .ignoreDependency(resideInAPackage("..producer"), resideInAPackage("..producer.internals"))
                .ignoreDependency(resideInAPackage("..protocol"), resideInAPackage("..protocol.message"))
                .check(CLIENTS);
    }

    @Test
    void znodesAreCreatedOnlyWhereTheyGetTheirAcl() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Session")
                .should()
                .callMethodWhere(target(owner(assignableTo(ZooKeeper.class)))
                        .and(target(nameMatching("create|multi|transaction"))))
                .check(SERVER);
    }

    @Test
    void onlyOnePackageKnowsZooKeeper() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".zk..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.zookeeper..", "org.apache.curator..")
                .check(SERVER);
    }

    private static JavaClasses moduleOf(Class<?> member) {
        return new ClassFileImporter()
                .importUrl(member.getProtectionDomain().getCodeSource().getLocation());
    }

    /** The packages in the first column of the table that follows a heading. */
    private static List<String> tableUnder(String heading, String root) throws IOException {
        return Files.readAllLines(Path.of("../docs/architecture.md")).stream()
                .dropWhile(line -> !line.equals(heading))
                .dropWhile(line -> !line.startsWith("| `"))
                .takeWhile(line -> line.startsWith("| `"))
                .map(line -> root + "." + line.split("`", -1)[1])
                .toList();
    }

    private static Set<String> packagesOf(JavaClasses module) {
        return new TreeSet<>(module.stream().map(JavaClass::getPackageName).toList());
    }

    private static Set<String> upwardUses(JavaClasses module, List<String> order) {
        Set<String> uses = new TreeSet<>();
        for (JavaClass user : module) {
            int row = rowOf(user.getPackageName(), order);
            user.getDirectDependenciesFromSelf().stream()
                    .map(use -> use.getTargetClass().getBaseComponentType())
                    .filter(used -> module.contain(used.getName()) && rowOf(used.getPackageName(), order) < row)
                    .forEach(used -> uses.add(user.getSimpleName() + " uses " + used.getSimpleName()));
        }
        return uses;
    }

    /** A package without a row of its own has its parent's, or -1. */
    private static int rowOf(String name, List<String> order) {
        int dot = name.lastIndexOf('.');
        return order.contains(name) || dot < 0 ? order.indexOf(name) : rowOf(name.substring(0, dot), order);
    }
}

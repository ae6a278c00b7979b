package dev.odradek.tests.client;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.JdkTools;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** What a program compiles against in Apache's client is in ours, or is listed with a reason in left-out-api.txt. */
class PublicApiTest {
    private static final String THEIRS = "org.apache.kafka.";
    private static final String OURS = "dev.odradek.";
    private static final Pattern COMPARED = Pattern.compile(
            "org/apache/kafka/((clients/(producer|consumer)|common/(serialization|header|header/internals))/[\\w$]+)\\.class");

    @Test
    void whatIsMissingIsExactlyWhatIsListed() throws Exception {
        Set<String> missing = new TreeSet<>();
        List<Class<?>> compared = apachesClasses();
        for (Class<?> theirs : compared) {
            try {
                Set<String> members = members(theirs);
                members.removeAll(members(Class.forName(theirs.getName().replace(THEIRS, OURS))));
                members.forEach(member -> missing.add(shortName(theirs) + " " + member));
            } catch (ClassNotFoundException e) {
                missing.add(shortName(theirs));
            }
        }
        List<String> leftOut =
                Files.readAllLines(Folders.MODULE.resolve("src/test/resources/left-out-api.txt")).stream()
                        .filter(line -> !line.isBlank() && !line.startsWith("#"))
                        .toList();

        assertThat(compared).hasSizeGreaterThan(50);
        assertThat(missing.stream()
                        .filter(item -> leftOut.stream().noneMatch(item::matches))
                        .collect(joining("\n")))
                .as("missing without a reason")
                .isEmpty();
        assertThat(leftOut)
                .filteredOn(line -> missing.stream().noneMatch(item -> item.matches(line)))
                .as("listed, but not missing")
                .isEmpty();
    }

    @Test
    void theClientUsesNoZooKeeperOrServerCode() throws Exception {
        assertThat(JdkTools.run("jdeps", "-verbose:package", locationOf(KafkaProducer.class)))
                .contains("io.netty.channel")
                .doesNotContain("zookeeper", "curator", "dev.odradek.server", "dev.odradek.tools", THEIRS);
        assertThat(Files.readString(Folders.MODULE.resolveSibling("kafka-clients/pom.xml")))
                .doesNotContain("zookeeper", "curator", "zk-ensemble", "kafka-server", "kafka-tools", "kafka-embedded");
    }

    private static Path locationOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private static List<Class<?>> apachesClasses() throws Exception {
        List<Class<?>> classes = new ArrayList<>();
        try (JarFile jar = new JarFile(locationOf(Utils.class).toFile())) {
            for (JarEntry file : jar.stream().toList()) {
                Matcher name = COMPARED.matcher(file.getName());
                if (name.matches()) {
                    classes.add(Class.forName(THEIRS + name.group(1).replace('/', '.')));
                }
            }
        }
        classes.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
        return classes;
    }

    private static Set<String> members(Class<?> type) throws IllegalAccessException {
        Set<String> members = new TreeSet<>();
        for (Constructor<?> constructor : type.getConstructors()) {
            members.add("new" + parameters(constructor));
        }
        for (Method method : type.getMethods()) {
            if (method.getDeclaringClass() != Object.class && !isObjects(method)) {
                members.add(method.getName() + parameters(method));
            }
        }
        for (Field field : type.getFields()) {
            boolean constant = Modifier.isStatic(field.getModifiers())
                    && (field.getType().isPrimitive() || field.getType() == String.class);
            members.add(field.getName()
                    + (constant ? " = " + String.valueOf(field.get(null)).replace('\n', ' ') : ""));
        }
        for (Class<?> parent = type.getSuperclass(); parent != null; parent = parent.getSuperclass()) {
            members.add("extends " + shortName(parent));
        }
        return members;
    }

    private static boolean isObjects(Method method) {
        return Set.of("toString", "equals", "hashCode").contains(method.getName());
    }

    private static String parameters(Executable executable) {
        return Stream.of(executable.getParameterTypes())
                .map(PublicApiTest::shortName)
                .collect(joining(", ", "(", ")"));
    }

    private static String shortName(Class<?> type) {
        return type.getTypeName().substring(type.getTypeName().lastIndexOf('.') + 1);
    }
}

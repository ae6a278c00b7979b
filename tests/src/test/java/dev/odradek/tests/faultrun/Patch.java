package dev.odradek.tests.faultrun;

import dev.odradek.tests.harness.ClusterPlan;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.JdkTools;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** A copy of one of the broker's source files with one piece of text replaced, to be loaded in its place. */
record Patch(String className, String text, String replacement) {
    private static final Path SOURCES =
            Installation.CHECKOUT.home().resolve("kafka-server/src/main/java/dev/odradek/server");

    ClusterPlan into(ClusterPlan plan) {
        Path folder = Folders.TARGET.resolve("planted").resolve(Integer.toHexString(hashCode()));
        Folders.delete(folder);
        return plan.withEnvironment("JAVA_TOOL_OPTIONS", "\"-javaagent:" + buildAgent(folder) + "\"");
    }

    /** Fails if the text is not in the file exactly once, or if the result does not compile. */
    Path buildAgent(Path folder) {
        Path original = SOURCES.resolve(className + ".java");
        String source = new String(Folders.read(original), StandardCharsets.UTF_8);
        if (!source.contains(text) || source.indexOf(text) != source.lastIndexOf(text)) {
            throw new AssertionError(original + " must hold '" + text + "' once. Bring the plant up to date.");
        }
        Path patched =
                Folders.write(folder.resolve(original.getFileName()), List.of(source.replace(text, replacement)));
        JdkTools.compile(List.of(patched), folder.resolve(PatchAgent.FOLDER));

        String agent = PatchAgent.class.getName();
        Path manifest = Folders.write(folder.resolve("manifest"), List.of("Premain-Class: " + agent));
        Path jar = folder.resolve("agent.jar");
        Path testClasses = Folders.TARGET.resolve("test-classes");
        String agentFile = agent.replace('.', '/') + ".class";
        JdkTools.run("jar", "cfm", jar, manifest, "-C", folder, PatchAgent.FOLDER, "-C", testClasses, agentFile);
        return jar;
    }
}

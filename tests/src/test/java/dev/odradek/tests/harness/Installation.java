package dev.odradek.tests.harness;

import java.nio.file.Path;

/** A copy of Odradek, used through the scripts in its bin folder. */
public record Installation(Path home) {
    public static final Installation CHECKOUT = new Installation(Folders.MODULE.getParent());

    /** Unpacks the tar.gz that the build made. */
    public static Installation unpackInto(Path folder) {
        Path archive = Folders.list(CHECKOUT.home.resolve("kafka-tools/target"), ".tar.gz")
                .get(0);
        Path home = Folders.fresh(folder);
        new Program("tar", "tar", "xzf", archive, "--strip-components=1", "-C", home)
                .run()
                .assertSucceeded();
        // Otherwise a script would begin a class-data archive, and still be writing it when the test deletes the copy.
        Folders.delete(home.resolve("bin/classes.list"));
        return new Installation(home);
    }

    /** For example, {@code script("kafka-topics.sh", "--list")}. */
    public Program script(String name, Object... arguments) {
        return new Program(name, home.resolve("bin").resolve(name)).args(arguments);
    }
}

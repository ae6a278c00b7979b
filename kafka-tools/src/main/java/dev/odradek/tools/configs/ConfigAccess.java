package dev.odradek.tools.configs;

import java.util.List;
import java.util.concurrent.ExecutionException;

/** One way to reach the settings of entities. */
public interface ConfigAccess {
    List<Description> describe(Selection selection) throws ExecutionException, InterruptedException;

    /** Makes the whole alteration or none of it, and returns the line to print. */
    String alter(Selection entity, Alteration alteration) throws ExecutionException, InterruptedException;
}

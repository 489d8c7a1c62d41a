@NullMarked
package io.icewake.benchmarks.hook;

import org.jspecify.annotations.NullMarked;

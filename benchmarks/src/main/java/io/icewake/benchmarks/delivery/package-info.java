@NullMarked
package io.icewake.benchmarks.delivery;

import org.jspecify.annotations.NullMarked;

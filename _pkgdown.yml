template:
  bootstrap: 3

reference:
- title: Fit
  contents:
  - sanov
  - sanov_each
  - sanov_effects
  - sanov_control
  - limits
- title: Models
  contents:
  - families
  - model_average
  - model_mixture
  - formulas
  - model_iid
  - model_ar
  - model_markov
  - model_table
  - model_transitions
  - continuous
  - whole_numbers
  - supports
  - model-methods
  - simulate.sanov_model
- title: Statistics
  desc: What to keep of the data.
  contents:
  - statistic
  - starts_with("statistic_")
  - c.sanov_statistic
  - predict.sanov_statistic
  - information_loss
- title: Sketches
  desc: What is known of the data.
  contents:
  - sketch
  - starts_with("reported")
  - update.sanov_sketch
  - merge.sanov_sketch
  - sketch_keys
  - merge.sanov_table
  - quantile.sanov_sketch
  - write_sketch
  - sketch-methods
- title: Use a fit
  contents:
  - summary.sanov_fit
  - coef.sanov_fit
  - as.data.frame.sanov_fit
  - predict.sanov_fit
  - update.sanov_fit
  - tidy.sanov_fit
  - as_draws.sanov_fit
  - average-fits
  - regression-fits
  - transition-fits
- title: Judge a model
  contents:
  - misfit
  - compare_fits
  - divergence
- title: Plots
  contents:
  - autoplot.sanov_fit
  - autoplot.sanov_model
  - plot_simplex
- title: The paper and its building blocks
  contents:
  - paper_example
  - empirical_type
  - relative_entropy
  - i_projection
  - markov_projection

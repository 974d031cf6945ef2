# _toc.yml with nothing left out. The tests build these pages, and the build takes a
# link to one of them for no mistake, even where its file has been deleted.
format: jb-book
root: book/welcome
parts:
  - caption: Foundations
    chapters:
      - file: chapters/01_history
        sections:
          - file: exercises/01_history
            title: Exercises
          - file: solutions/01_history
            title: Solutions
      - file: chapters/02_backpropagation
        sections:
          - file: exercises/02_backpropagation
            title: Exercises
          - file: solutions/02_backpropagation
            title: Solutions
      - file: chapters/practice
        sections:
          - file: exercises/practice
            title: Exercises
          - file: solutions/practice
            title: Solutions
  - caption: Vision
    chapters:
      - file: chapters/03_convolution
        sections:
          - file: exercises/03_convolution
            title: Exercises
          - file: solutions/03_convolution
            title: Solutions
      - file: chapters/04_pooling_lcn
        sections:
          - file: exercises/04_pooling_lcn
            title: Exercises
          - file: solutions/04_pooling_lcn
            title: Solutions
  - caption: Sequences
    chapters:
      - file: chapters/05_rnn
        sections:
          - file: exercises/05_rnn
            title: Exercises
          - file: solutions/05_rnn
            title: Solutions
      - file: chapters/06_lstm
        sections:
          - file: exercises/06_lstm
            title: Exercises
          - file: solutions/06_lstm
            title: Solutions
      - file: chapters/07_gru
        sections:
          - file: exercises/07_gru
            title: Exercises
          - file: solutions/07_gru
            title: Solutions
      - file: chapters/08_deep_bidirectional
        sections:
          - file: exercises/08_deep_bidirectional
            title: Exercises
          - file: solutions/08_deep_bidirectional
            title: Solutions
  - caption: Language
    chapters:
      - file: chapters/09_seq2seq
        sections:
          - file: exercises/09_seq2seq
            title: Exercises
          - file: solutions/09_seq2seq
            title: Solutions
      - file: chapters/10_attention
        sections:
          - file: exercises/10_attention
            title: Exercises
          - file: solutions/10_attention
            title: Solutions
      - file: chapters/11_word_vectors
        sections:
          - file: exercises/11_word_vectors
            title: Exercises
          - file: solutions/11_word_vectors
            title: Solutions
      - file: chapters/12_elmo
        sections:
          - file: exercises/12_elmo
            title: Exercises
          - file: solutions/12_elmo
            title: Solutions
  - caption: Applications
    chapters:
      - file: chapters/13_forecasting
        sections:
          - file: exercises/13_forecasting
            title: Exercises
          - file: solutions/13_forecasting
            title: Solutions
      - file: chapters/14_poetry
        sections:
          - file: exercises/14_poetry
            title: Exercises
          - file: solutions/14_poetry
            title: Solutions
      - file: chapters/15_captioning
        sections:
          - file: exercises/15_captioning
            title: Exercises
          - file: solutions/15_captioning
            title: Solutions
      - file: chapters/16_speech
        sections:
          - file: exercises/16_speech
            title: Exercises
          - file: solutions/16_speech
            title: Solutions
  - caption: The research landscape
    chapters:
      - file: book/papers
      - file: chapters/17_boltzmann_machines
        sections:
          - file: exercises/17_boltzmann_machines
            title: Exercises
          - file: solutions/17_boltzmann_machines
            title: Solutions
      - file: chapters/18_belief_nets
        sections:
          - file: exercises/18_belief_nets
            title: Exercises
          - file: solutions/18_belief_nets
            title: Solutions
      - file: chapters/19_autoencoders
        sections:
          - file: exercises/19_autoencoders
            title: Exercises
          - file: solutions/19_autoencoders
            title: Solutions
      - file: chapters/20_spiking_neurons
        sections:
          - file: exercises/20_spiking_neurons
            title: Exercises
          - file: solutions/20_spiking_neurons
            title: Solutions
      - file: chapters/21_pruning
        sections:
          - file: exercises/21_pruning
            title: Exercises
          - file: solutions/21_pruning
            title: Solutions
      - file: chapters/22_pixel_rnn
        sections:
          - file: exercises/22_pixel_rnn
            title: Exercises
          - file: solutions/22_pixel_rnn
            title: Solutions
      - file: chapters/23_crf_as_rnn
        sections:
          - file: exercises/23_crf_as_rnn
            title: Exercises
          - file: solutions/23_crf_as_rnn
            title: Solutions
      - file: chapters/24_tracking
        sections:
          - file: exercises/24_tracking
            title: Exercises
          - file: solutions/24_tracking
            title: Solutions
      - file: chapters/25_graphs
        sections:
          - file: exercises/25_graphs
            title: Exercises
          - file: solutions/25_graphs
            title: Solutions
  - caption: Transformers
    chapters:
      - file: chapters/26_transformer
        sections:
          - file: exercises/26_transformer
            title: Exercises
          - file: solutions/26_transformer
            title: Solutions
      - file: chapters/27_pretrained
        sections:
          - file: exercises/27_pretrained
            title: Exercises
          - file: solutions/27_pretrained
            title: Solutions
  - caption: Final project
    chapters:
      - file: book/project
        sections:
          - file: projects/text
          - file: projects/pairs
          - file: projects/pictures
  - caption: Appendices
    chapters:
      - file: book/notation
      - file: book/layers
      - file: book/conventions
      - file: chapters/frameworks
      - file: chapters/speed
      - file: book/glossary
      - file: book/data
      - file: book/trained
      - file: book/bibliography
      - file: book/reference
        sections:
          - file: book/reference/scratch
          - file: book/reference/models
          - file: book/reference/checks
          - file: book/reference/data
          - file: book/reference/plots
  - caption: Using the course
    chapters:
      - file: book/colab
